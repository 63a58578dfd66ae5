package dev.tidemark.internal.connector.duckdb;

import static dev.tidemark.internal.connector.duckdb.Instance.literal;
import static dev.tidemark.internal.spi.warehouse.Dialect.DUCKDB;
import static java.util.stream.Collectors.joining;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.spi.warehouse.TableName;
import java.nio.file.Path;
import java.util.List;

/** The INSERT that reads staged files as BigQuery would. */
final class LoadSql {
    private LoadSql() {}

    /** @param compression as DuckDB names it */
    record Input(List<Path> files, String compression) {}

    static String insert(TableName table, List<Column> columns, Input input, int longestRow) {
        String names =
                columns.stream().map(column -> DUCKDB.name(column.name())).collect(joining(", "));
        String values = columns.stream()
                .map(column -> value(column, "staged." + DUCKDB.name(column.name()), 0))
                .collect(joining(", "));
        return "INSERT INTO " + DUCKDB.table(table) + " (" + names + ") SELECT " + values
                + from(columns, input, longestRow);
    }

    static String leastOrder(Input input, int longestRow) {
        return "SELECT coalesce(min(CAST(_order AS BIGINT)), 0)"
                + from(List.of(Column.of("_order", ColumnType.INT64)), input, longestRow);
    }

    private static String from(List<Column> columns, Input input, int longestRow) {
        String types = columns.stream()
                .map(column -> DUCKDB.name(column.name()) + ": "
                        + literal(DuckType.of(column).sql(LoadSql::asStaged)))
                .collect(joining(", "));
        String paths =
                input.files().stream().map(file -> literal(withoutGlobs(file))).collect(joining(", "));
        return " FROM read_json([" + paths + "], columns = {" + types
                + "}, format = 'newline_delimited', records = true, compression = '" + input.compression()
                + "', hive_partitioning = false, maximum_object_size = " + longestRow + ") AS staged";
    }

    /** Left to itself, read_json would take base64 for the bytes, and round 5.7 into an integer. */
    private static String asStaged(String scalar) {
        return scalar.equals("BLOB") || scalar.equals("BIGINT") ? "VARCHAR" : scalar;
    }

    private static String value(Column column, String staged, int depth) {
        if (!column.repeated()) {
            return single(column, staged, depth);
        }
        String element = "element" + depth;
        String converted = single(column, element, depth + 1);
        String list = converted.equals(element)
                ? staged
                : "list_transform(" + staged + ", lambda " + element + ": " + converted + ")";
        return "coalesce(" + list + ", [])";
    }

    private static String single(Column column, String staged, int depth) {
        return switch (column.type()) {
            case BYTES -> "from_base64(" + staged + ")";
            case INT64 ->
                "CAST(CASE WHEN contains(" + staged + ", '.') THEN error(" + staged + " || ' is no integer') ELSE "
                        + staged + " END AS BIGINT)";
            case RECORD -> column.fields().stream().anyMatch(LoadSql::changes) ? record(column, staged, depth) : staged;
            default -> staged;
        };
    }

    private static String record(Column column, String staged, int depth) {
        return column.fields().stream()
                .map(field -> DUCKDB.name(field.name()) + " := "
                        + value(field, staged + "[" + literal(field.name()) + "]", depth))
                .collect(joining(", ", "CASE WHEN " + staged + " IS NOT NULL THEN struct_pack(", ") END"));
    }

    private static boolean changes(Column column) {
        return column.repeated()
                || column.type() == ColumnType.BYTES
                || column.type() == ColumnType.INT64
                || column.fields().stream().anyMatch(LoadSql::changes);
    }

    private static String withoutGlobs(Path file) {
        return file.toString().replaceAll("[*?\\[]", "[$0]");
    }
}
