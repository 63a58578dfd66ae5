package dev.tidemark.internal.export.maintenance;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.Remedy;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.export.stage.WorkArea;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.support.RunIds;
import dev.tidemark.internal.table.FencedChange;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.TableCode;
import dev.tidemark.internal.table.sql.StoredRows;
import dev.tidemark.internal.table.state.Amendment;
import dev.tidemark.internal.table.state.Fingerprint;
import dev.tidemark.internal.table.state.Journal;
import dev.tidemark.internal.table.state.State;
import dev.tidemark.internal.table.view.ViewKeeper;
import java.util.List;

/** Ends a migration. What follows its commit, anyone can do, any number of times. */
record Swaps(ManagedTable table, WorkArea area, Events events) {

    /** Puts the new tables in place, removes what the migration worked with, and lets runs in again. */
    void finish(State state) {
        requireNonNull(state.migration()).swaps().forEach(this::swap);
        keepViews(state);
        release(state);
    }

    /** Starts the names of the tables that are built while the state is this one. */
    TableName prefix(State locked) {
        return table.warehouse().work(table.migrationPrefix().table() + locked.runId());
    }

    /** Undoes a migration that has not committed, as far as it can, and returns its failure. */
    TidemarkException abandon(State locked, TidemarkException failure) {
        try {
            table.warehouse().tables(prefix(locked)).forEach(table.warehouse()::drop);
            area.folder(locked.runId(), Migrator.FOLDER).remove();
            new FencedChange(table, locked).commit(Amendment.of(locked).with(null), List.of());
        } catch (TidemarkException left) {
            failure.addSuppressed(left);
        }
        return failure;
    }

    /** A successor is dropped before the state lets anything else write, so a migration that was left behind cannot swap it in later. */
    private void release(State state) {
        events.stage(RunEvent.Stage.CLEANING);
        List<TableName> leftovers = table.warehouse().tables(table.migrationPrefix());
        // Listed before the state is read: if another migration has taken over by then, these may be its own.
        if (table.state().read().runId().equals(state.runId())) {
            leftovers.forEach(table.warehouse()::drop);

            area.discardAllBut(state.runId());
        }
        new FencedChange(table, state).commit(Amendment.of(state).with(null), List.of());
    }

    private void swap(Journal.Swap swap) {
        Warehouse warehouse = table.warehouse();
        TableName name = table.name().sibling(swap.table());
        TableName successor = warehouse.work(swap.successor());
        if (warehouse.describe(successor).isPresent()
                && warehouse
                        .describe(name)
                        .filter(info -> info.rows() > swap.rows())
                        .isPresent()) {
            String backup = table.name().table() + "_backup_" + RunIds.stamp(warehouse.now());
            warehouse.keepAs(name, backup);
            events.warn(TableCode.BACKUP_KEPT.warning(
                    "Another program added rows to " + name + " while the migration was interrupted. They are kept in "
                            + name.sibling(backup) + ", which the next migration masks.",
                    Remedy.MIGRATE));
        }
        warehouse.replace(name, successor);
    }

    private void keepViews(State state) {
        Fingerprint export = requireNonNull(state.export());
        CursorKind kind = export.cursorKind();
        Cursor cursor = kind == null ? null : new Cursor(FieldPath.parse(export.cursor()), kind);
        table.describe().ifPresent(info -> {
            StoredRows rows = table.rows(table.target(info, cursor), export.adoption(), state.columns());
            new ViewKeeper(table, events).keep(rows, state.columns(), info.columns());
        });
    }
}
