package dev.tidemark.internal.connector.duckdb;

import static dev.tidemark.internal.connector.duckdb.Instance.literal;
import static dev.tidemark.internal.spi.warehouse.Dialect.DUCKDB;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.support.Json;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Keeps the descriptions of columns. For each comment DuckDB copies the definition of the whole table, which for thousands
 * of columns takes gigabytes. So the hundredth column's comment also holds the descriptions of those after it.
 */
final class ColumnComments {
    private static final int MOST_COMMENTS = 100;
    private static final String FURTHER = "\n\nFurther columns: ";

    private ColumnComments() {}

    static void write(DuckSession session, TableName table, List<Column> columns) throws SQLException {
        List<Column> described = columns.stream()
                .filter(column -> !column.description().isEmpty())
                .toList();
        int own = Math.min(MOST_COMMENTS, described.size());
        Map<String, String> further = new LinkedHashMap<>();
        described.subList(own, described.size()).forEach(column -> further.put(column.name(), column.description()));
        for (int i = 0; i < own; i++) {
            Column column = described.get(i);
            String comment =
                    column.description() + (i == own - 1 && !further.isEmpty() ? FURTHER + Json.write(further) : "");
            session.define("COMMENT ON COLUMN " + DUCKDB.table(table) + "." + DUCKDB.name(column.name()) + " IS "
                    + literal(comment));
        }
    }

    /** @param comments by column, and so is the result */
    static Map<String, String> read(Map<String, String> comments) {
        Map<String, String> descriptions = new HashMap<>(comments);
        comments.forEach((column, comment) -> {
            int end = comment.lastIndexOf(FURTHER);
            if (end >= 0) {
                further(comment.substring(end + FURTHER.length())).ifPresent(further -> {
                    descriptions.put(column, comment.substring(0, end));
                    further.properties()
                            .forEach(entry -> descriptions.replace(
                                    entry.getKey(), "", entry.getValue().asText()));
                });
            }
        });
        return descriptions;
    }

    /** Anyone may edit a comment. */
    private static Optional<JsonNode> further(String json) {
        try {
            return Optional.of(Json.MAPPER.readTree(json));
        } catch (JsonProcessingException e) {
            return Optional.empty();
        }
    }
}
