package dev.tidemark.internal.connector.duckdb;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.spi.result.ResultField;
import dev.tidemark.internal.spi.warehouse.Selects;
import dev.tidemark.internal.spi.warehouse.WarehouseCode;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.support.Words;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The file is attached for reading only, and no other file is in reach. */
final class DuckSelects implements Selects {
    private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\((\\d+), ?(\\d+)\\)");

    /** Others, such as enable_logging, change settings or write files from inside a SELECT. */
    private static final Pattern ONLY_READING = Pattern.compile(
            "(?i)unnest|range|generate_series|json_each|json_tree|pragma_table_info|duckdb_(tables|views|columns|schemas)");

    private final DatabaseFile database;

    DuckSelects(DatabaseFile database) {
        this.database = database;
    }

    @Override
    public Estimate estimate(String sql) {
        return new Estimate(sealed(session -> fields(checked(session, sql))), 0);
    }

    @Override
    public <T> T read(String sql, long mostBytesBilled, Reader<T> reader) {
        return sealed(session -> {
            List<DuckType.Field> fields = checked(session, sql);
            try {
                return session.stream(
                        Select.fetching(fields) + Select.from(sql),
                        row -> Select.values(row, fields),
                        rows -> reader.read(fields(fields), rows));
            } catch (SQLException e) {
                // The driver drops the cause of a failure in mid-stream. Computing every value without fetching any
                // brings it back.
                if (String.valueOf(e.getMessage()).contains("Invalid result set")) {
                    session.execute("SET jdbc_stream_results = false");
                    session.execute("SELECT max(hash(COLUMNS(*)))" + Select.from(sql));
                }
                throw e;
            }
        });
    }

    private static List<DuckType.Field> checked(DuckSession session, String sql) throws SQLException {
        JsonNode parsed = Json.read(
                session.select(
                                "SELECT CAST(json_serialize_sql(" + Instance.literal(sql) + ") AS VARCHAR)",
                                row -> row.getString(1))
                        .get(0),
                JsonNode.class);
        if (parsed.path("error").asBoolean() || parsed.path("statements").size() != 1) {
            throw parsed.path("error_type").asText().equals("parser")
                    ? WarehouseCode.INVALID_SQL.needsFix(
                            "DuckDB says: "
                                    + Words.sentence(
                                            parsed.path("error_message").asText()),
                            "Correct the SQL.")
                    : WarehouseCode.INVALID_SQL.needsFix(
                            "Only one SELECT can be run here.", "Use DuckDB itself to change the database.");
        }
        requireOnlyReading(parsed);
        return Select.fields(session, Select.from(sql));
    }

    private static void requireOnlyReading(JsonNode node) {
        String function = node.at("/function/function_name").asText();
        if (node.path("type").asText().equals("TABLE_FUNCTION")
                && !ONLY_READING.matcher(function).matches()) {
            throw WarehouseCode.INVALID_SQL.needsFix(
                    "The function " + function + " cannot be used here, where a query may only read the database.",
                    "Use DuckDB itself for that.");
        }
        node.forEach(DuckSelects::requireOnlyReading);
    }

    private <T> T sealed(DuckSession.Work<T> work) {
        return database.use(DatabaseFile.Access.READ_ONCE, session -> {
            session.execute("SET jdbc_stream_results = true; SET enable_external_access = false");
            return work.run(session);
        });
    }

    private static List<ResultField> fields(List<DuckType.Field> fields) {
        return fields.stream()
                .map(field -> field(field.name(), field.type(), ResultField.Mode.NULLABLE))
                .toList();
    }

    private static ResultField field(String name, DuckType type, ResultField.Mode mode) {
        if (type instanceof DuckType.ListOf list) {
            return list.element() instanceof DuckType.ListOf
                    ? new ResultField(name, ResultField.Type.JSON, mode, 0, 0, List.of())
                    : field(name, list.element(), ResultField.Mode.REPEATED);
        } else if (type instanceof DuckType.Struct struct) {
            return new ResultField(name, ResultField.Type.RECORD, mode, 0, 0, fields(struct.fields()));
        }
        // The sum of any integers is a HUGEINT.
        String scalar = ((DuckType.Scalar) type)
                .name()
                .replaceFirst("^(U?HUGEINT|UBIGINT)$", "DECIMAL(38,0)")
                .replaceFirst("^FLOAT$", "DOUBLE");
        Matcher decimal = DECIMAL.matcher(scalar);
        if (decimal.matches()) {
            return new ResultField(
                    name,
                    ResultField.Type.NUMERIC,
                    mode,
                    Integer.parseInt(decimal.group(1)),
                    Integer.parseInt(decimal.group(2)),
                    List.of());
        }
        ColumnType column = scalar.equals("TIMESTAMP_NS") ? ColumnType.OTHER : DuckType.columnType(scalar);
        return new ResultField(
                name,
                column == ColumnType.OTHER ? ResultField.Type.STRING : ResultField.Type.valueOf(column.name()),
                mode,
                0,
                0,
                List.of());
    }
}
