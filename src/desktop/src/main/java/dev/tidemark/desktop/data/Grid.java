package dev.tidemark.desktop.data;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.tidemark.api.Preview;
import dev.tidemark.workbench.operations.QueryResult;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Rows as text. Numbers keep every digit. */
record Grid(List<String> columns, List<Row> rows) {
    private static final JsonMapper JSON = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(Integer.MAX_VALUE)
                            .build())
                    .build())
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();
    private static final ObjectWriter PRETTY = JSON.writer(new DefaultPrettyPrinter(
                    Separators.createDefaultInstance().withObjectFieldValueSpacing(Separators.Spacing.AFTER))
            .withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE));

    /** @param document what the row was made from; null for a row of the table */
    record Row(JsonNode values, @Nullable JsonNode document) {
        /** Null where the table has NULL. */
        @Nullable
        String cell(String column) {
            JsonNode value = values.path(column);
            return value.isMissingNode() || value.isNull()
                    ? null
                    : value.isValueNode() ? value.asText() : value.toString();
        }
    }

    static Grid of(Preview preview) throws JsonProcessingException {
        Set<String> columns = new LinkedHashSet<>();
        preview.columns().stream()
                .map(Preview.Column::name)
                .filter(name -> !name.contains("."))
                .forEach(columns::add);
        List<Row> rows = new ArrayList<>();
        for (Preview.Sample sample : preview.samples()) {
            JsonNode values = JSON.readTree(sample.row());
            values.fieldNames().forEachRemaining(columns::add);
            rows.add(new Row(values, JSON.readTree(sample.document())));
        }
        return new Grid(ownColumnsLast(columns), rows);
    }

    static Grid of(QueryResult result) {
        List<Row> rows = new ArrayList<>();
        for (List<@Nullable Object> values : result.rows()) {
            Map<String, @Nullable Object> row = new LinkedHashMap<>();
            for (int index = 0; index < values.size(); index++) {
                row.put(result.columns().get(index), values.get(index));
            }
            rows.add(new Row(node(row), null));
        }
        return new Grid(ownColumnsLast(result.columns()), rows);
    }

    static List<String> lines(JsonNode json) throws JsonProcessingException {
        return PRETTY.writeValueAsString(json).lines().toList();
    }

    /** Tidemark's own columns would otherwise fill the screen before the first of the user's. */
    private static List<String> ownColumnsLast(Collection<String> columns) {
        return columns.stream()
                .sorted(Comparator.comparing(name -> name.equals("_id") ? 0 : name.startsWith("_") ? 2 : 1))
                .toList();
    }

    private static JsonNode node(@Nullable Object value) {
        if (value instanceof Map<?, ?> fields) {
            var object = JSON.createObjectNode();
            fields.forEach((name, field) -> object.set(String.valueOf(name), node(field)));
            return object;
        } else if (value instanceof List<?> items) {
            return JSON.createArrayNode().addAll(items.stream().map(Grid::node).toList());
        }
        return value == null
                ? JSON.nullNode()
                : JSON.valueToTree(value instanceof Instant time ? time.toString() : value);
    }
}
