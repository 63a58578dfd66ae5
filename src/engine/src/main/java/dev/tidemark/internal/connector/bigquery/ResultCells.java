package dev.tidemark.internal.connector.bigquery;

import com.google.api.client.util.Data;
import com.google.api.services.bigquery.model.TableFieldSchema;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns a result's rows, which come as {@code {"f": [{"v": …}]}} with every scalar as text, into plain values. */
final class ResultCells {
    private static final long MICROS = 1_000_000;

    private ResultCells() {}

    static List<@Nullable Object> values(Map<?, ?> row, List<TableFieldSchema> fields) {
        List<@Nullable Object> values = new ArrayList<>();
        if (row.get("f") instanceof List<?> cells) {
            for (Object cell : cells) {
                values.add(value(cell, fields.get(values.size())));
            }
        }
        // Columns that were added after the row was listed.
        fields.stream().skip(values.size()).forEach(field -> values.add(value(Map.of(), field)));
        return values;
    }

    private static @Nullable Object value(Object cell, TableFieldSchema field) {
        Object content = ((Map<?, ?>) cell).get("v");
        if (content == null || Data.isNull(content)) {
            return "REPEATED".equals(field.getMode()) ? List.of() : null;
        } else if (content instanceof List<?> elements) {
            List<@Nullable Object> values = new ArrayList<>();
            elements.forEach(element -> values.add(value(element, field)));
            return values;
        } else if (content instanceof Map<?, ?> record) {
            Map<String, @Nullable Object> byName = new LinkedHashMap<>();
            List<@Nullable Object> values = values(record, field.getFields());
            for (int i = 0; i < values.size(); i++) {
                byName.put(field.getFields().get(i).getName(), values.get(i));
            }
            return byName;
        }
        return scalar(content.toString(), field);
    }

    private static Object scalar(String text, TableFieldSchema field) {
        return switch (Schemas.type(field)) {
            case INT64 -> Long.valueOf(text);
            case FLOAT64 -> Double.valueOf(text);
            case NUMERIC, BIGNUMERIC -> new BigDecimal(text);
            case BOOL -> Boolean.valueOf(text);
            case TIMESTAMP -> instant(Long.parseLong(text));
            case DATETIME -> DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(LocalDateTime.parse(text));
            case TIME -> DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.parse(text));
            default -> text;
        };
    }

    private static Instant instant(long micros) {
        return Instant.ofEpochSecond(micros / MICROS, micros % MICROS * 1000);
    }
}
