package dev.tidemark.internal.table.tail;

import static java.util.stream.Collectors.joining;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.spi.warehouse.Dialect;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.spi.warehouse.WarehouseCode;
import dev.tidemark.internal.support.Words;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.StagingColumns;
import dev.tidemark.internal.table.sql.Comparison;
import dev.tidemark.internal.table.sql.Keying;
import dev.tidemark.internal.table.sql.Staged;
import dev.tidemark.internal.table.sql.Target;
import dev.tidemark.internal.table.sql.WriteMode;
import dev.tidemark.internal.table.state.State;
import dev.tidemark.internal.table.state.Tail;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * {@code _tidemark_rows_T}: the rows of a table and of its tails. Every other view reads this one, so that only one has
 * to change when a tail comes or goes, and so that a process can change it without knowing which views another has made.
 * A row that has been folded is in it twice until its tail has left it.
 */
public record TailView(ManagedTable table) {
    private static final int ATTEMPTS = 6;

    /** In characters. BigQuery takes no longer query for a view. */
    private static final int LONGEST = 256_000;

    /** What a branch takes at most for each column besides its name, and for all that is not a column. */
    private static final int PER_COLUMN = 6;

    private static final int PER_BRANCH = 5_000;

    /** Whether the view could show the listed tails and two more: one with these columns, and the one that succeeds it. */
    public static boolean hasRoom(Baseline found, Schema schema) {
        long branch = PER_BRANCH
                + Column.union(found.columns(), schema.columns()).stream()
                        .mapToLong(column -> column.name().length() + PER_COLUMN)
                        .sum();
        return branch * (found.state().tails().all().size() + 3) <= LONGEST;
    }

    /** Empty unless the table has had a tail. */
    public Optional<TableName> find() {
        Warehouse warehouse = table.warehouse();
        return warehouse.writeStreams().isEmpty()
                ? Optional.empty()
                : warehouse.describe(name()).filter(TableInfo::view).map(view -> name());
    }

    /** Brings the view up to date, if it exists. */
    public Optional<TableName> keep() {
        Optional<TableName> view = find();
        view.ifPresent(existing -> define());
        return view;
    }

    /** No fence guards a view. So whoever changes it looks again, until it is what the state and the table call for. */
    public void define() {
        Warehouse warehouse = table.warehouse();
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            State state = table.state().read();
            TableInfo info = table.describe().orElse(null);
            if (info == null) {
                return;
            }
            String sql = sql(state, info);
            String description = "The rows of " + table.name().table()
                    + ", and the changes that a follower has yet to fold into it. Tidemark's other views read this one ("
                    + Words.digest(sql + info.columns(), 8) + ").";
            if (warehouse.describe(name()).map(TableInfo::description).equals(Optional.of(description))) {
                return;
            }
            try {
                warehouse.defineView(name(), sql, description);
            } catch (TidemarkException e) {
                // Someone else may have folded and dropped a tail meanwhile.
                if (e.kind() == TidemarkException.Kind.STOPPED
                        || table.state().read().tails().equals(state.tails())) {
                    throw e;
                }
            }
        }
        throw WarehouseCode.CONCURRENT_CHANGE.transientFailure("Something else keeps changing " + name() + ".", null);
    }

    private TableName name() {
        return table.name().sibling("_tidemark_rows_" + table.name().table());
    }

    private String sql(State state, TableInfo info) {
        Target target = table.target(table.name(), info);
        TailTables tables = new TailTables(table);
        List<String> branches = new ArrayList<>();
        for (Tail tail : state.tails().all()) {
            if (tail.holdsChanges() && !state.isDismissed()) {
                tables.align(tail, info.columns())
                        .filter(columns -> fit(columns, info.columns()))
                        .map(columns -> new TailRows(tables.name(tail), columns, 0, OptionalLong.empty()))
                        .ifPresent(rows -> branches.add(branch(state, target, tail, rows)));
            }
        }
        String select = info.columns().stream()
                .map(column -> "t." + target.dialect().name(column.name()))
                .collect(joining(", ", "SELECT ", " FROM " + target.from()));
        // Only a table with thousands of columns has no room for all. Its newest changes then show once they are
        // folded.
        for (int shown = branches.size(); shown > 0; shown--) {
            String sql = select + "\nUNION ALL\n" + String.join("\nUNION ALL\n", branches.subList(0, shown));
            if (sql.length() <= LONGEST) {
                return sql;
            }
        }
        return "SELECT t.* FROM " + target.from();
    }

    /** Where documents can share a key, the newest row need not hold it, so only those show that a fold would take. */
    private String branch(State state, Target target, Tail tail, TailRows rows) {
        Dialect dialect = target.dialect();
        String select = target.columns().stream()
                .map(column -> column.name().equalsIgnoreCase(OwnColumns.INSERTED_AT)
                        ? "CAST(r._read_at AS " + dialect.type(column.type()) + ")"
                        : rows.cell(dialect, column.name()))
                .collect(joining(", ", "SELECT ", " FROM " + rows.changeRows(dialect)));
        if (tail.keys() == Tail.Keys.NAMES) {
            return select;
        }
        List<String> own = target.columns().stream()
                .map(Column::name)
                .filter(name -> OwnColumns.contains(name) && rows.has(name))
                .toList();
        String changes = "(" + rows.changes(dialect, own, 0) + ")";
        Comparison comparison = new Comparison(
                Fold.rows(table, state, target),
                new WriteMode.Append(),
                new Keying.Fields(tail.keys() == Tail.Keys.FIELDS_AND_IDS, null),
                new Staged.Heard(changes, Instant.EPOCH, false));
        return select + " AND r." + TailRows.OFFSET + " IN (SELECT c._order FROM (" + comparison.changes() + ") AS c)";
    }

    /** It may not, between a reload's new table and its dismissal of the follower. */
    private static boolean fit(List<Column> tail, List<Column> table) {
        return Column.find(table, OwnColumns.KEY).isPresent()
                && tail.stream()
                        .allMatch(column -> Column.find(table, column.name())
                                .map(other -> StagingColumns.assignable(List.of(column), List.of(other))
                                        || isWidened(column, other))
                                .orElse(true));
    }

    private static boolean isWidened(Column narrow, Column wide) {
        return narrow.type() == ColumnType.INT64
                && wide.type() == ColumnType.FLOAT64
                && !narrow.repeated()
                && !wide.repeated();
    }
}
