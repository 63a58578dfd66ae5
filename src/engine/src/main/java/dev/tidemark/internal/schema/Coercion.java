package dev.tidemark.internal.schema;

import com.google.common.base.Splitter;
import com.google.common.primitives.Doubles;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A value as a search index has it, for one that does not fit its column as written. An index knows only lists of
 * values, ignores nulls, and rounds. This comes after the version is hashed, so stored versions keep their meaning.
 *
 * @param value null where the index has none
 * @param lossy the written value says more, and has to be kept beside
 */
record Coercion(@Nullable Value value, boolean lossy) {
    private static final Value EMPTY_TEXT = new Value.Text("");
    private static final Splitter NUMBERS =
            Splitter.onPattern("(?i)^\\s*+POINT\\s*+Z?|[\\s(),]").omitEmptyStrings();

    static Coercion of(Field field, Value written) {
        Value point = field.type() == ColumnType.GEOGRAPHY ? withoutHeight(written) : null;
        if (point != null) {
            return new Coercion(point, true);
        }
        List<Value> items = written instanceof Value.Array array ? array.items() : List.of(written);
        List<Value> indexed = new ArrayList<>();
        items.forEach(item -> collect(field.type(), item, indexed));
        return new Coercion(
                indexed.isEmpty() ? null : indexed.size() == 1 ? indexed.get(0) : new Value.Array(indexed),
                !indexed.equals(items) && !written.equals(EMPTY_TEXT));
    }

    private static void collect(ColumnType type, Value item, List<Value> into) {
        Value point = type == ColumnType.GEOGRAPHY ? withoutHeight(item) : null;
        if (point != null) {
            into.add(point);
        } else if (item instanceof Value.Array array) {
            array.items().forEach(inner -> collect(type, inner, into));
        } else if (type == ColumnType.FLOAT64 && (item instanceof Value.Decimal || Cells.isBig(item))) {
            double nearest = Double.parseDouble(JsonValues.text(item));
            into.add(Double.isFinite(nearest) ? new Value.Real(nearest) : item);
        } else if (!(item instanceof Value.Null) && !(item.equals(EMPTY_TEXT) && isNumber(type))) {
            into.add(item);
        }
    }

    private static boolean isNumber(ColumnType type) {
        return type == ColumnType.INT64
                || type == ColumnType.FLOAT64
                || type == ColumnType.NUMERIC
                || type == ColumnType.BIGNUMERIC;
    }

    private static @Nullable Value withoutHeight(Value value) {
        if (value instanceof Value.Array array && array.items().size() == 3) {
            return point(array.items().stream().map(JsonValues::text), false);
        } else if (value instanceof Value.Text text) {
            return point(NUMBERS.splitToStream(text.value()), text.value().contains(","));
        } else if (!(value instanceof Value.Struct)) {
            return null;
        }
        Map<String, Value> fields = ((Value.Struct) value).fields();
        return fields.get("coordinates") instanceof Value.Array coordinates
                ? withoutHeight(coordinates)
                : point(
                        Stream.of("lat", "lon", "z")
                                .map(fields::get)
                                .filter(Objects::nonNull)
                                .map(JsonValues::text),
                        true);
    }

    private static @Nullable Value point(Stream<String> texts, boolean latitudeFirst) {
        List<Double> numbers = texts.limit(4)
                .map(text -> Objects.requireNonNullElse(Doubles.tryParse(text), Double.NaN))
                .toList();
        return numbers.size() == 3 && numbers.stream().allMatch(Double::isFinite)
                ? new Value.Point(numbers.get(latitudeFirst ? 0 : 1), numbers.get(latitudeFirst ? 1 : 0))
                : null;
    }
}
