package dev.tidemark.internal.export;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.schema.Changelog;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.settings.FirebaseLayout;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.table.Fingerprint;
import dev.tidemark.internal.table.State;
import dev.tidemark.internal.table.StateTable;
import dev.tidemark.internal.table.Target;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The destination as an operation found it.
 *
 * @param table null when it does not exist
 * @param now the warehouse's clock
 */
public record Baseline(State state, @Nullable TableInfo table, boolean hasRows, Instant now) {

    /** The state is read first: whatever another run publishes after that makes this run fail at its fence. */
    public static Baseline read(Session session) {
        Warehouse warehouse = session.warehouse();
        warehouse.requireUsable();
        StateTable stateTable = new StateTable(warehouse);
        State state = stateTable.read();
        Fingerprint filledBy = state.export();
        boolean sharedDataset =
                !stateTable.name().sibling(warehouse.target().table()).equals(warehouse.target());
        if (sharedDataset
                && filledBy != null
                && !filledBy.table().equals(session.export().destination().identity())) {
            throw TidemarkException.needsFix(
                    stateTable.name() + " holds the state of another table of the same name (" + filledBy.table()
                            + ").",
                    "Give this export another workDataset or table name.");
        }
        TableInfo table = warehouse.describe(warehouse.target()).orElse(null);
        if (table != null && table.view()) {
            throw TidemarkException.needsFix(
                    warehouse.target() + " is a view.", "Name a table, or one that does not exist yet.");
        }
        boolean hasRows = table != null && hasRow(warehouse, Target.plain(warehouse, table, null), "TRUE");
        return new Baseline(state, table, hasRows, warehouse.now());
    }

    public static boolean hasRow(Warehouse warehouse, Target target, String condition) {
        return !warehouse.query(target.anyRow(condition), 1).values().isEmpty();
    }

    /** The settings that filled the table. State follows the table, so one that is empty or was replaced has none. */
    public @Nullable Fingerprint filledBy() {
        Fingerprint export = state.export();
        return export != null
                        && hasRows
                        && (export.layout() == null ? TableRules.hasOwnColumns(columns()) : Changelog.isIn(columns()))
                ? export
                : null;
    }

    /** With the columns that a follower has added since. After another run this is lost anyway, and stays as it is. */
    public Baseline withPresentColumns(Warehouse warehouse) {
        State present = new StateTable(warehouse).read();
        TableInfo described = warehouse.describe(warehouse.target()).orElse(null);
        return described != null && present.runId().equals(state.runId())
                ? new Baseline(present, described, hasRows, now)
                : this;
    }

    /** The column map, held against the table as it is. */
    public Schema knownColumns(Session session) {
        FirebaseLayout changelog = session.export().firebase();
        if (changelog != null) {
            return Changelog.schema(changelog);
        }
        return TableRules.hasOwnColumns(columns())
                ? session.fit(columns()).reconcile(state.columns(), session.events()::warn)
                : Schema.EMPTY;
    }

    public List<Column> columns() {
        return table == null ? List.of() : table.columns();
    }

    /** As a reload sees it. */
    public Baseline withoutTable() {
        return new Baseline(state, null, false, now);
    }

    /** The greatest position that a watermark may take, so that a document dated in the future moves nothing. */
    public long cap(Cursor cursor) {
        return cursor.kind().isTime() ? Times.micros(now) : Long.MAX_VALUE;
    }
}
