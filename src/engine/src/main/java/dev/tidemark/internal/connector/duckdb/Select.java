package dev.tidemark.internal.connector.duckdb;

import static java.util.stream.Collectors.joining;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.spi.warehouse.Dialect;
import dev.tidemark.internal.spi.warehouse.Rows;
import dev.tidemark.internal.spi.warehouse.WarehouseCode;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Array;
import java.sql.Blob;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Struct;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs one SELECT, and turns its result into plain values. */
final class Select {
    private Select() {}

    static Rows run(DuckSession session, String sql, int limit) throws SQLException {
        List<DuckType.Field> fields = fields(session, from(sql));
        return new Rows(
                fields.stream().map(DuckType.Field::name).toList(),
                session.select(fetching(fields) + from(sql) + " LIMIT " + limit, row -> values(row, fields)));
    }

    /** DuckDB's query function takes a single SELECT and nothing else. */
    static String from(String sql) {
        return " FROM query(" + Dialect.DUCKDB.text(sql) + ")";
    }

    /** The select list for {@link #values}. */
    static String fetching(List<DuckType.Field> fields) {
        return IntStream.range(0, fields.size())
                .mapToObj(
                        i -> "CAST(#" + (i + 1) + " AS " + fields.get(i).type().sql(Select::asFetched) + ")")
                .collect(joining(", ", "SELECT ", ""));
    }

    static List<DuckType.Field> fields(DuckSession session, String from) throws SQLException {
        try {
            return session.select(
                    "DESCRIBE SELECT *" + from,
                    row -> new DuckType.Field(row.getString(1), TypeParser.parse(row.getString(2))));
        } catch (SQLException e) {
            if (String.valueOf(e.getMessage()).contains("Expected a single SELECT statement")) {
                throw WarehouseCode.INVALID_SQL.needsFix(
                        "Only one SELECT can be run here.", "Use DuckDB itself to change the database.", e);
            }
            throw e;
        }
    }

    /** Civil times are fetched as text, because the driver would pass them through this machine's time zone. */
    private static String asFetched(String scalar) {
        return switch (DuckType.columnType(scalar)) {
            case INT64, FLOAT64, BOOL, TIMESTAMP, BYTES -> scalar;
            default -> scalar.equals("FLOAT") || scalar.matches("DECIMAL\\(.*\\)") ? scalar : "VARCHAR";
        };
    }

    static List<@Nullable Object> values(ResultSet row, List<DuckType.Field> fields) throws SQLException {
        List<@Nullable Object> values = new ArrayList<>();
        for (DuckType.Field field : fields) {
            values.add(plain(row.getObject(values.size() + 1), field.type()));
        }
        return values;
    }

    private static @Nullable Object plain(@Nullable Object value, DuckType type) throws SQLException {
        if (value instanceof Array array && type instanceof DuckType.ListOf list) {
            List<@Nullable Object> elements = new ArrayList<>();
            for (Object element : (Object[]) array.getArray()) {
                elements.add(plain(element, list.element()));
            }
            return elements;
        } else if (value instanceof Struct struct && type instanceof DuckType.Struct shape) {
            Map<String, @Nullable Object> fields = new LinkedHashMap<>();
            Object[] values = struct.getAttributes();
            for (int i = 0; i < values.length; i++) {
                DuckType.Field field = shape.fields().get(i);
                fields.put(field.name(), plain(values[i], field.type()));
            }
            return fields;
        } else if (value instanceof String text
                && type instanceof DuckType.Scalar scalar
                && DuckType.columnType(scalar.name()) == ColumnType.DATETIME) {
            return text.replace(' ', 'T');
        }
        return value == null ? null : scalar(value);
    }

    private static Object scalar(Object value) throws SQLException {
        if (value instanceof Blob blob) {
            return blob.length() == 0 ? "" : Base64.getEncoder().encodeToString(blob.getBytes(1, (int) blob.length()));
        } else if (value instanceof OffsetDateTime time) {
            return time.toInstant();
        } else if (value instanceof BigInteger wide && wide.bitLength() >= Long.SIZE) {
            return new BigDecimal(wide);
        } else if (value instanceof BigDecimal decimal) {
            return new BigDecimal(decimal.stripTrailingZeros().toPlainString());
        } else if (value instanceof Double || value instanceof Float) {
            return Double.valueOf(value.toString());
        } else if (value instanceof Number integer) {
            return integer.longValue();
        }
        return value;
    }
}
