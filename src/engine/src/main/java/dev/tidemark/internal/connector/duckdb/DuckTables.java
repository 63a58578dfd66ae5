package dev.tidemark.internal.connector.duckdb;

import static dev.tidemark.internal.connector.duckdb.Instance.literal;
import static dev.tidemark.internal.spi.warehouse.Dialect.DUCKDB;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Changelog;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.spi.warehouse.Successor;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.internal.spi.warehouse.TableName;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Reads and changes the definitions of tables. */
final class DuckTables {
    private static final Set<String> COMPARED = Set.of(
            OwnColumns.KEY,
            OwnColumns.ID,
            OwnColumns.VERSION,
            OwnColumns.CURSOR,
            OwnColumns.READ_AT,
            OwnColumns.DELETED,
            Changelog.DOCUMENT_NAME,
            Changelog.TIMESTAMP,
            Changelog.OPERATION);

    private DuckTables() {}

    static Optional<TableInfo> describe(DuckSession session, TableName table) throws SQLException {
        return describe(session, table, columns -> "sum(" + rowHash(columns) + ")::VARCHAR");
    }

    static Optional<TableInfo> outline(DuckSession session, TableName table) throws SQLException {
        return describe(session, table, columns -> "''");
    }

    private static Optional<TableInfo> describe(
            DuckSession session, TableName table, Function<List<Column>, String> revision) throws SQLException {
        Optional<String> comment = comment(session, table);
        if (comment.isEmpty()) {
            return comment(session, true, table)
                    .map(text -> new TableInfo(true, text, List.of(), null, List.of(), List.of(), 0, 0, "", false));
        }
        List<Column> columns = session.definitions().columns(session, table);
        String sql = "SELECT count(*), " + revision.apply(columns) + " FROM " + DUCKDB.table(table);
        return session
                .select(
                        sql,
                        row -> new TableInfo(
                                false,
                                comment.get(),
                                columns,
                                null,
                                List.of(),
                                List.of(),
                                row.getLong(1),
                                0,
                                row.getLong(1) + "/" + row.getString(2),
                                false))
                .stream()
                .findFirst();
    }

    /**
     * DuckDB keeps no time of change, so a revision is a sum of hashes. Of a table that Tidemark fills, only the
     * columns that a run compares are read.
     */
    private static String rowHash(List<Column> columns) {
        List<Column> own = columns.stream()
                .filter(column -> COMPARED.contains(column.name()))
                .toList();
        return (own.isEmpty() ? columns : own)
                .stream().map(column -> DUCKDB.name(column.name())).collect(joining(", ", "hash(", ")"));
    }

    static List<TableName> list(DuckSession session, boolean views, TableName prefix) throws SQLException {
        return session.definitions().list(session, prefix).stream()
                .filter(found -> found.isView() == views)
                .map(found -> prefix.sibling(found.name()))
                .toList();
    }

    static void describeAs(DuckSession session, TableName table, String description) throws SQLException {
        requirePresent(session, table);
        session.execute("COMMENT ON TABLE " + DUCKDB.table(table) + " IS " + literal(description));
        session.definitions().commented(table, description);
    }

    static void keepAs(DuckSession session, TableName table, String backupName) throws SQLException {
        if (comment(session, table).isPresent()
                && comment(session, table.sibling(backupName)).isEmpty()) {
            session.define(DUCKDB.rename(table, backupName));
        }
    }

    /** Empty if there is no such table. */
    static Optional<String> comment(DuckSession session, TableName table) throws SQLException {
        return comment(session, false, table);
    }

    static void create(DuckSession session, TableName table, List<Column> columns) throws SQLException {
        if (comment(session, table).isPresent()) {
            return;
        }
        session.define(columns.stream()
                .map(column -> DUCKDB.name(column.name()) + " "
                        + DuckType.of(column).sql() + (column.mode() == Column.Mode.REQUIRED ? " NOT NULL" : ""))
                .collect(joining(", ", "CREATE TABLE " + DUCKDB.table(table) + " (", ")")));
        ColumnComments.write(session, table, columns);
    }

    /** A column that stays keeps its own type, which may be one that Tidemark does not know. */
    static void createLike(DuckSession session, TableName table, TableName original, List<Successor> columns)
            throws SQLException {
        String description = comment(session, original).orElseThrow(() -> missing(original));
        List<Column> before = session.definitions().columns(session, original);
        session.define(columns.stream()
                .map(successor -> Optional.ofNullable(successor.former())
                                .flatMap(former -> Column.find(before, former))
                                .filter(successor::repeats)
                                .map(old -> "t." + DUCKDB.name(old.name()))
                                .orElseGet(() -> "CAST(NULL AS "
                                        + DuckType.of(successor.column()).sql() + ")")
                        + " AS " + DUCKDB.name(successor.column().name()))
                .collect(joining(
                        ", ",
                        "CREATE TABLE " + DUCKDB.table(table) + " AS SELECT ",
                        " FROM " + DUCKDB.table(original) + " AS t LIMIT 0")));
        for (Successor successor : columns) {
            if (successor.column().mode() == Column.Mode.REQUIRED) {
                session.define("ALTER TABLE " + DUCKDB.table(table) + " ALTER COLUMN "
                        + DUCKDB.name(successor.column().name()) + " SET NOT NULL");
            }
        }
        ColumnComments.write(session, table, Lists.transform(columns, Successor::column));
        describeAs(session, table, description);
    }

    static void addColumns(DuckSession session, TableName table, List<Column> wanted) throws SQLException {
        List<Column> existing = session.definitions().columns(session, table);
        if (existing.isEmpty()) {
            throw missing(table);
        }
        add(session, table, "", existing, wanted);
    }

    static void drop(DuckSession session, TableName table) throws SQLException {
        Optional<Definitions.Definition> found = session.definitions().find(session, table);
        if (found.isPresent()) {
            session.define((found.get().isView() ? "DROP VIEW " : "DROP TABLE ") + DUCKDB.table(table));
        }
    }

    static void requirePresent(DuckSession session, TableName table) throws SQLException {
        if (comment(session, table).isEmpty()) {
            throw missing(table);
        }
    }

    static TidemarkException missing(TableName table) {
        return CommonCode.NOT_FOUND.unavailable("The table " + table + " is gone.", "Run the export again.", null);
    }

    private static void add(
            DuckSession session, TableName table, String parent, List<Column> existing, List<Column> wanted)
            throws SQLException {
        Map<String, Column> byName = Column.byLowerCaseName(existing);
        for (Column column : wanted) {
            Column old = byName.get(column.name().toLowerCase(Locale.ROOT));
            if (old == null) {
                session.define("ALTER TABLE " + DUCKDB.table(table) + " ADD COLUMN " + parent
                        + DUCKDB.name(column.name()) + " " + DuckType.of(column).sql());
                if (parent.isEmpty()) {
                    ColumnComments.write(session, table, List.of(column));
                }
                // Until it commits, DuckDB keeps a copy of the table's definition for each change.
                session.execute("COMMIT; BEGIN");
            } else if (old.type() == ColumnType.RECORD) {
                String path = parent + DUCKDB.name(old.name()) + (old.repeated() ? ".element." : ".");
                add(session, table, path, old.fields(), column.fields());
            }
        }
    }

    private static Optional<String> comment(DuckSession session, boolean ofView, TableName table) throws SQLException {
        return session.definitions()
                .find(session, table)
                .filter(found -> found.isView() == ofView)
                .map(Definitions.Definition::comment);
    }
}
