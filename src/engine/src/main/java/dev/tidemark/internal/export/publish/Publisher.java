package dev.tidemark.internal.export.publish;

import com.google.common.collect.Lists;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.export.load.Loaded;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.Blueprint;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.Publication;
import dev.tidemark.internal.table.StagingColumns;
import dev.tidemark.internal.table.TableKeeper;
import dev.tidemark.internal.table.sql.Comparison;
import dev.tidemark.internal.table.sql.Staged;
import dev.tidemark.internal.table.sql.StoredRows;
import dev.tidemark.internal.table.state.Fingerprint;
import dev.tidemark.internal.table.state.State;
import dev.tidemark.internal.table.state.StateChange;
import dev.tidemark.internal.table.view.ViewKeeper;
import java.util.List;
import java.util.stream.Stream;

/** Moves the rows of a run or a flush from the staging table into the table, and finds out for certain whether that happened. */
public final class Publisher {
    private final ManagedTable table;
    private final Blueprint blueprint;
    private final TableKeeper keeper;
    private final ViewKeeper views;

    public Publisher(ManagedTable table, Blueprint blueprint, Events events) {
        this.table = table;
        this.blueprint = blueprint;
        this.keeper = new TableKeeper(table, blueprint, events);
        this.views = new ViewKeeper(table, events);
    }

    public static TidemarkException superseded(TableName table) {
        return PublishCode.SUPERSEDED.failure(
                TidemarkException.Kind.SUPERSEDED,
                "Another run published to " + table + " first, so this one wrote no row.",
                "Nothing is lost; the next run goes on from there.",
                null);
    }

    /** @return the destination afterwards, whose state has the delivery's receipt */
    public Baseline publish(Delivery delivery) {
        Loaded loaded = delivery.loaded();
        List<Column> passed = loaded.columns().stream()
                .filter(column -> table.layout().takes(column.name()))
                .toList();
        TableInfo info = ready(delivery, passed);
        StoredRows rows = table.rows(table.target(info, blueprint.cursor()), delivery.adoption(), loaded.schema());
        if (delivery.change() instanceof StateChange.ByFlush) {
            views.update(rows, loaded.schema(), loaded.baseline().columns());
        } else {
            views.keep(rows, loaded.schema(), loaded.baseline().columns());
        }
        // Only a run stores its settings, so a flush would catch up again and again.
        Fingerprint filledBy = delivery.staged() instanceof Staged.Heard
                ? null
                : loaded.baseline().filledBy();
        Publication publication = new Publication(
                new Comparison(rows, table.writeMode(), delivery.keys(), delivery.staged()),
                table.state().name(),
                delivery.change(),
                loaded.rows(),
                Lists.transform(passed, Column::name),
                filledBy == null ? List.of() : table.layout().catchUp(rows.target(), filledBy),
                delivery.needsRows(),
                delivery.census(),
                delivery.apart());
        return new Baseline(
                commit(delivery, publication), info, true, loaded.baseline().now());
    }

    /** Gives the table the columns that the rows need, and returns it as it then is. */
    private TableInfo ready(Delivery delivery, List<Column> passed) {
        Loaded loaded = delivery.loaded();
        String backup = delivery.backup();
        if (backup != null || keeper.mustChange(loaded.baseline(), loaded.schema())) {
            // Renaming and widening are outside the transaction, so a run that has already lost must not try them.
            if (!table.state().read().runId().equals(delivery.base())) {
                throw superseded(table.name());
            }
            if (backup != null) {
                keeper.keepAs(backup);
            }
            keeper.conform(loaded.baseline(), loaded.schema());
        }
        return table.warehouse()
                .outline(table.name())
                .filter(info -> StagingColumns.assignable(passed, info.columns()))
                .orElseThrow(() -> PublishCode.TABLE_CHANGED.unavailable(
                        table.name() + " was altered or dropped while the run was reading, so no row was written.",
                        "Run the export again.",
                        null));
    }

    /** The state has the last word, because a transaction can commit and still lose its reply. */
    private State commit(Delivery delivery, Publication publication) {
        TidemarkException failure = null;
        try {
            table.warehouse().transact("tidemark_" + delivery.id() + "_publish", publication.statements());
        } catch (TidemarkException e) {
            if (e.kind() == TidemarkException.Kind.STOPPED) {
                throw e;
            }
            failure = e;
        }
        State state = table.state().read();
        if (state.receipt(delivery.id()).isPresent()) {
            return state;
        }
        throw failure == null || !state.runId().equals(delivery.base()) ? superseded(table.name()) : explain(failure);
    }

    /** A guard's mark is the only thing that a transaction can hand back when it fails. */
    private TidemarkException explain(TidemarkException failure) {
        return Stream.of(Publication.Guard.values())
                .filter(guard -> failure.problem().contains(guard.message()))
                .findFirst()
                .map(guard -> switch (guard) {
                    case FENCE -> superseded(table.name());
                    case STAGED_ROWS ->
                        PublishCode.ROWS_LOST.unavailable(
                                "The staging table does not hold the number of rows that were staged, so none was published.",
                                "Run the export again.",
                                failure);
                    case TABLE_HAS_ROWS ->
                        PublishCode.TABLE_CHANGED.unavailable(
                                table.name() + " was emptied while the run was reading, so no row was published.",
                                "Run the export again; it will read the whole source.",
                                failure);
                })
                .orElse(failure);
    }
}
