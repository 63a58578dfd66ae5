package dev.tidemark.internal.connector.duckdb;

import static com.google.common.base.Ascii.toLowerCase;
import static java.util.Objects.requireNonNullElse;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.spi.warehouse.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The tables and views of an attached file. DuckDB goes through all of them to find one, which would make each of many
 * exports slower with their number. So they are read together, and kept until a statement changes one.
 */
final class Definitions {
    /** @param comment empty if it has none */
    record Definition(String name, boolean isView, String comment) {}

    /** DuckDB ignores the case of ASCII letters in names, and of those only. */
    private record Name(String schema, String table) {
        Name {
            schema = toLowerCase(schema);
            table = toLowerCase(table);
        }

        static Name of(TableName table) {
            return new Name(table.dataset(), table.table());
        }
    }

    private record Stored(String name, String type, boolean required, String comment, boolean generated) {
        Column column(String description) {
            return generated
                    ? new Column(name, ColumnType.OTHER, Column.Mode.NULLABLE, List.of(), description)
                    : TypeParser.parse(type).column(name, required, description);
        }
    }

    private static final String HERE = " WHERE database_name = current_database()";

    private @Nullable Set<String> schemas;
    private @Nullable Map<Name, Definition> tables;
    private @Nullable Map<Name, List<Stored>> columns;

    boolean hasSchema(DuckSession session, String schema) throws SQLException {
        if (schemas == null) {
            schemas = Set.copyOf(session.select(
                    "SELECT schema_name FROM duckdb_schemas()" + HERE, row -> toLowerCase(row.getString(1))));
        }
        return schemas.contains(toLowerCase(schema));
    }

    Optional<Definition> find(DuckSession session, TableName table) throws SQLException {
        return Optional.ofNullable(tables(session).get(Name.of(table)));
    }

    /** Those in the prefix's schema whose names start like it, by name. */
    List<Definition> list(DuckSession session, TableName prefix) throws SQLException {
        Name start = Name.of(prefix);
        return tables(session).entrySet().stream()
                .filter(entry -> entry.getKey().schema().equals(start.schema())
                        && entry.getKey().table().startsWith(start.table()))
                .map(Map.Entry::getValue)
                .sorted(Comparator.comparing(Definition::name))
                .toList();
    }

    List<Column> columns(DuckSession session, TableName table) throws SQLException {
        if (columns == null) {
            Map<Name, List<Stored>> all = new HashMap<>();
            session.select(
                    "SELECT schema_name, table_name, column_name, data_type, NOT is_nullable AND column_default IS NULL,"
                            + " comment, is_generated FROM duckdb_columns()" + HERE + " ORDER BY column_index",
                    row -> all.computeIfAbsent(name(row), unused -> new ArrayList<>())
                            .add(new Stored(
                                    row.getString(3),
                                    row.getString(4),
                                    row.getBoolean(5),
                                    requireNonNullElse(row.getString(6), ""),
                                    row.getBoolean(7))));
            columns = all;
        }
        List<Stored> stored = columns.getOrDefault(Name.of(table), List.of());
        Map<String, String> descriptions =
                ColumnComments.read(stored.stream().collect(Collectors.toMap(Stored::name, Stored::comment)));
        return stored.stream()
                .map(column -> column.column(descriptions.getOrDefault(column.name(), "")))
                .toList();
    }

    void commented(TableName table, String comment) {
        if (tables != null) {
            tables.computeIfPresent(Name.of(table), (name, old) -> new Definition(old.name(), old.isView(), comment));
        }
    }

    void forget() {
        schemas = null;
        tables = null;
        columns = null;
    }

    private Map<Name, Definition> tables(DuckSession session) throws SQLException {
        if (tables == null) {
            Map<Name, Definition> all = new HashMap<>();
            session.select(
                    "SELECT schema_name, table_name, FALSE, comment FROM duckdb_tables()" + HERE
                            + " UNION ALL SELECT schema_name, view_name, TRUE, comment FROM duckdb_views()" + HERE,
                    row -> all.putIfAbsent(
                                    name(row),
                                    new Definition(
                                            row.getString(2),
                                            row.getBoolean(3),
                                            requireNonNullElse(row.getString(4), "")))
                            == null);
            tables = all;
        }
        return tables;
    }

    private static Name name(ResultSet row) throws SQLException {
        return new Name(row.getString(1), row.getString(2));
    }
}
