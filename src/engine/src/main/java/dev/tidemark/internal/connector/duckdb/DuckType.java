package dev.tidemark.internal.connector.duckdb;

import static dev.tidemark.internal.spi.warehouse.Dialect.DUCKDB;
import static java.util.stream.Collectors.joining;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Column;
import java.util.List;
import java.util.function.UnaryOperator;

/** A DuckDB type, and the column that it stands for. */
sealed interface DuckType {
    /** Any type that Tidemark does not look into, maps and unions included. */
    record Scalar(String name) implements DuckType {}

    record ListOf(DuckType element) implements DuckType {}

    record Struct(List<Field> fields) implements DuckType {}

    record Field(String name, DuckType type) {}

    static DuckType of(Column column) {
        DuckType single = column.type() == ColumnType.RECORD
                ? new Struct(column.fields().stream()
                        .map(field -> new Field(field.name(), of(field)))
                        .toList())
                : new Scalar(DUCKDB.type(column.type()));
        return column.repeated() ? new ListOf(single) : single;
    }

    default String sql() {
        return sql(UnaryOperator.identity());
    }

    /** The type's name, with each scalar in it exchanged for another. */
    default String sql(UnaryOperator<String> scalars) {
        if (this instanceof ListOf list) {
            return list.element().sql(scalars) + "[]";
        } else if (this instanceof Struct struct) {
            return struct.fields().stream()
                    .map(field -> DUCKDB.name(field.name()) + " " + field.type().sql(scalars))
                    .collect(joining(", ", "STRUCT(", ")"));
        }
        return scalars.apply(((Scalar) this).name());
    }

    default Column column(String name, boolean required, String description) {
        DuckType single = this instanceof ListOf list ? list.element() : this;
        Column.Mode mode =
                this instanceof ListOf ? Column.Mode.REPEATED : required ? Column.Mode.REQUIRED : Column.Mode.NULLABLE;
        if (single instanceof Struct struct) {
            List<Column> fields = struct.fields().stream()
                    .map(field -> field.type().column(field.name(), false, ""))
                    .toList();
            if (fields.stream().noneMatch(field -> field.type() == ColumnType.OTHER)) {
                return new Column(name, ColumnType.RECORD, mode, fields, description);
            }
        }
        ColumnType type = single instanceof Scalar scalar ? columnType(scalar.name()) : ColumnType.OTHER;
        return new Column(name, type, mode, List.of(), description);
    }

    /**
     * A value too large for a narrow type fails the statement, so such types can be written. FLOAT, coarse timestamps and
     * decimals with fewer than nine places round without a word, so they cannot.
     */
    static ColumnType columnType(String scalar) {
        return switch (scalar) {
            case "VARCHAR" -> ColumnType.STRING;
            case "BIGINT", "INTEGER", "SMALLINT", "TINYINT", "HUGEINT" -> ColumnType.INT64;
            case "UBIGINT", "UINTEGER", "USMALLINT", "UTINYINT", "UHUGEINT" -> ColumnType.INT64;
            case "DOUBLE" -> ColumnType.FLOAT64;
            case "BOOLEAN" -> ColumnType.BOOL;
            case "TIMESTAMP WITH TIME ZONE" -> ColumnType.TIMESTAMP;
            case "TIMESTAMP", "TIMESTAMP_NS" -> ColumnType.DATETIME;
            case "DATE" -> ColumnType.DATE;
            case "TIME" -> ColumnType.TIME;
            case "BLOB" -> ColumnType.BYTES;
            case "JSON" -> ColumnType.JSON;
            default -> scalar.matches("DECIMAL\\(\\d+, ?(9|\\d\\d)\\)") ? ColumnType.NUMERIC : ColumnType.OTHER;
        };
    }
}
