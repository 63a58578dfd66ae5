package dev.tidemark.internal.schema;

import com.google.common.collect.Maps;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table's cells back into the values of a document, as far as a column keeps them.
 *
 * @param points an object of a latitude and a longitude in JSON is taken for the point that it may have been
 */
public record StoredValues(boolean points) {
    private static final Pattern POINT = Pattern.compile("POINT ?\\((\\S+) (\\S+)\\)");

    /** @param cells by column name, as a warehouse gives them */
    public Value.Struct document(List<Field> fields, Map<?, ?> cells) {
        Map<String, Value> values = new LinkedHashMap<>();
        for (Field field : fields) {
            Value value = value(field, cells.get(field.name()));
            if (!(value instanceof Value.Null)) {
                values.putIfAbsent(field.source(), value);
            }
        }
        return new Value.Struct(values);
    }

    public Value json(String text) {
        return points ? withPoints(JsonValues.parse(text)) : JsonValues.parse(text);
    }

    /** Whether the field's column would take a value that is not a record. */
    public static boolean fits(Field field, Value value) {
        List<Value> items = field.repeated() && value instanceof Value.Array array ? array.items() : List.of(value);
        return items.stream().allMatch(item -> !(item instanceof Value.Null) && Cells.convert(field, item) != null);
    }

    private Value value(Field field, @Nullable Object cell) {
        if (cell == null) {
            return Value.NULL;
        } else if (cell instanceof List<?> items) {
            return items.isEmpty()
                    ? Value.NULL
                    : new Value.Array(
                            items.stream().map(item -> value(field, item)).toList());
        } else if (cell instanceof Map<?, ?> record) {
            return document(field.fields(), record);
        } else if (cell instanceof Long number) {
            return new Value.Int(number);
        } else if (cell instanceof Double number) {
            // The column cannot tell 3 from 3.0, and the first is how documents usually have it.
            boolean whole =
                    Math.abs(number) <= (double) Cells.EXACT_IN_A_DOUBLE && number.equals((double) number.longValue());
            return whole ? new Value.Int(number.longValue()) : new Value.Real(number);
        } else if (cell instanceof Boolean bool) {
            return new Value.Bool(bool);
        } else if (cell instanceof Instant time) {
            return new Value.Time(time);
        } else if (cell instanceof BigDecimal number) {
            return JsonValues.parse(number.stripTrailingZeros().toPlainString());
        }
        String text = cell.toString();
        return switch (field.type()) {
            case JSON, BIGNUMERIC -> json(text);
            case BYTES -> new Value.Bytes(text);
            case GEOGRAPHY -> point(text);
            default -> new Value.Text(text);
        };
    }

    private static Value point(String text) {
        Matcher point = POINT.matcher(text);
        return point.matches()
                ? new Value.Point(Double.parseDouble(point.group(2)), Double.parseDouble(point.group(1)))
                : new Value.Text(text);
    }

    private static Value withPoints(Value value) {
        if (value instanceof Value.Array array) {
            return new Value.Array(
                    array.items().stream().map(StoredValues::withPoints).toList());
        } else if (value instanceof Value.Struct struct) {
            return struct.fields().keySet().equals(Set.of("latitude", "longitude"))
                            && SerializedValues.readPoint(struct) instanceof Value.Point point
                    ? point
                    : new Value.Struct(
                            new LinkedHashMap<>(Maps.transformValues(struct.fields(), StoredValues::withPoints)));
        }
        return value;
    }
}
