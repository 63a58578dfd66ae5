package dev.tidemark.internal.unload;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.spi.result.ResultField;
import dev.tidemark.internal.support.Json;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the values of a query into those that the writers of files take, and spreads records into columns if asked. */
final class QueryRows {
    /** @param path the column's index, and then the names of the fields that lead into it */
    private record Output(ResultField field, int column, List<String> path) {}

    private final List<Output> outputs = new ArrayList<>();
    private final Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    QueryRows(List<ResultField> fields, boolean flattened) {
        // A column keeps its name, and a record's field gives way.
        fields.forEach(field -> taken.add(field.name()));
        for (int column = 0; column < fields.size(); column++) {
            ResultField field = fields.get(column);
            if (flattened) {
                spread(field, field.name(), column, List.of());
            } else {
                outputs.add(new Output(field, column, List.of()));
            }
        }
    }

    List<ResultField> fields() {
        return outputs.stream().map(Output::field).toList();
    }

    @Nullable
    Object[] convert(List<@Nullable Object> row) {
        @Nullable Object[] values = new Object[outputs.size()];
        for (int i = 0; i < values.length; i++) {
            Output output = outputs.get(i);
            Object value = row.get(output.column());
            for (String name : output.path()) {
                value = value == null ? null : ((Map<?, ?>) value).get(name);
            }
            values[i] = cell(output.field(), value);
        }
        return values;
    }

    private void spread(ResultField field, String name, int column, List<String> path) {
        if (field.type() == ResultField.Type.RECORD && !field.repeated()) {
            field.fields()
                    .forEach(inner -> spread(
                            inner,
                            name + "_" + inner.name(),
                            column,
                            Stream.concat(path.stream(), Stream.of(inner.name()))
                                    .toList()));
        } else {
            String free = name;
            for (int number = 2; !path.isEmpty() && !taken.add(free); number++) {
                free = name + "_" + number;
            }
            ResultField.Mode mode = field.repeated() ? field.mode() : ResultField.Mode.NULLABLE;
            outputs.add(new Output(
                    new ResultField(free, field.type(), mode, field.precision(), field.scale(), field.fields()),
                    column,
                    path));
        }
    }

    private static @Nullable Object cell(ResultField field, @Nullable Object value) {
        if (value == null) {
            return field.repeated() ? List.of() : null;
        } else if (!field.repeated()) {
            return single(field, value);
        }
        List<Object> elements = new ArrayList<>();
        for (Object element : (List<?>) value) {
            if (element == null) {
                throw unfit(field, "a list with a NULL in it", null);
            }
            elements.add(single(field, element));
        }
        return elements;
    }

    private static Object single(ResultField field, Object value) {
        try {
            return switch (field.type()) {
                case BOOL, INT64, FLOAT64 -> value;
                case NUMERIC, BIGNUMERIC -> decimal(field, new BigDecimal(value.toString()));
                case STRING, INTERVAL, GEOGRAPHY, RANGE -> value.toString().getBytes(UTF_8);
                case JSON -> (value instanceof String json ? json : Json.write(value)).getBytes(UTF_8);
                case BYTES -> Base64.getDecoder().decode((String) value);
                case DATE -> LocalDate.parse((String) value).toEpochDay();
                case TIME -> LocalTime.parse((String) value).toNanoOfDay() / 1_000;
                case DATETIME ->
                    Times.micros(LocalDateTime.parse((String) value).toInstant(ZoneOffset.UTC));
                case TIMESTAMP -> Times.micros((Instant) value);
                case RECORD ->
                    field.fields().stream()
                            .map(inner -> cell(inner, ((Map<?, ?>) value).get(inner.name())))
                            .toArray();
            };
        } catch (DateTimeException | ArithmeticException e) {
            throw unfit(field, "the value " + value, e);
        }
    }

    private static BigDecimal decimal(ResultField field, BigDecimal value) {
        if (value.setScale(field.scale(), RoundingMode.UNNECESSARY).precision() > field.precision()) {
            throw new ArithmeticException("Too many digits");
        }
        return value;
    }

    private static TidemarkException unfit(ResultField field, String what, @Nullable Exception cause) {
        return CommonCode.INVALID_OPTION.needsFix(
                "The column " + field.name() + " holds " + what + ", which the file cannot.",
                "Cast that column to text in the query.",
                cause);
    }
}
