package dev.tidemark.internal.export;

import com.google.common.collect.Lists;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.table.Adoption;
import dev.tidemark.internal.table.Comparison;
import dev.tidemark.internal.table.Publication;
import dev.tidemark.internal.table.Removals;
import dev.tidemark.internal.table.State;
import dev.tidemark.internal.table.StateChange;
import dev.tidemark.internal.table.StateTable;
import dev.tidemark.internal.table.Target;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Moves the rows of a run or a flush from the staging table into the table, and finds out for certain whether that happened. */
public final class Publisher {
    private final Session session;
    private final Warehouse warehouse;
    private final StateTable stateTable;
    private final TableKeeper keeper;
    private final Plan plan;

    public Publisher(Session session, Plan plan) {
        this.session = session;
        this.warehouse = session.warehouse();
        this.stateTable = new StateTable(warehouse);
        this.keeper = new TableKeeper(session, plan);
        this.plan = plan;
    }

    static TidemarkException superseded(TableName table) {
        return new TidemarkException(
                TidemarkException.Kind.SUPERSEDED,
                "Another run published to " + table + " first, so this one wrote no row.",
                "Nothing is lost; the next run goes on from there.",
                null);
    }

    /** @param findsGone keys that were not staged count as deleted */
    public Comparison comparison(TableInfo table, Loaded loaded, boolean findsGone) {
        Removals removals =
                session.keepsHistory() ? null : Removals.find(warehouse).orElse(null);
        return comparison(table, loaded, findsGone, removals, null);
    }

    public State.Receipt publish(Loaded loaded, boolean allowDeletes) {
        session.events().stage(RunEvent.Stage.PUBLISHING);
        State found = loaded.baseline().state();
        boolean followed = found.following() != null;
        if (followed && plan.hadRows()) {
            requireSameColumns(found);
        }
        TableInfo table = readyTable(loaded);
        Comparison comparison = comparison(table, loaded, plan.scan().provesAbsence() && session.appliesDeletes());
        keeper.keepView(comparison.target(), table);
        if (plan.base().isEmpty()) {
            stateTable.create();
        }
        State.Tombstones tombstones = comparison.findsGone() && session.keepsHistory() && plan.sourceTime() != null
                ? found.withTombstones(new State.Tombstones(loaded.readFrom(), warehouse.now()))
                : found.tombstones();
        StateChange change = new StateChange.ByRun(
                plan.base(),
                session.id(),
                plan.nextWatermark(),
                plan.export(),
                loaded.schema(),
                new State.LastRun(
                        session.export().name(), loaded.rows(), loaded.readUntil(), found.receipts(), tombstones),
                followed && !plan.hadRows(),
                plan.followed());
        boolean needsRows = plan.hadRows() && plan.scan().from() != null;
        return commit(new Publication(
                        comparison,
                        stateTable.name(),
                        change,
                        loaded.rows(),
                        passedNames(loaded),
                        needsRows,
                        allowDeletes))
                .receipt(session.id())
                .orElseThrow();
    }

    /**
     * Publishes a follower's changes and its position.
     *
     * @param found what the follower took the destination for
     * @return the destination afterwards
     */
    Baseline flush(Baseline found, Loaded loaded, Comparison.Live live, Instant position) {
        TableInfo table = readyTable(loaded);
        Comparison comparison =
                comparison(table, loaded, false, session.keepsHistory() ? null : Removals.of(warehouse), live);
        if (!table.columns().equals(found.columns())) {
            keeper.keepView(comparison.target(), table);
        }
        StateChange change =
                new StateChange.ByFlush(found.state(), session.id(), position, loaded.readUntil(), loaded.schema());
        State state = commit(new Publication(
                comparison, stateTable.name(), change, loaded.rows(), passedNames(loaded), true, false));
        return new Baseline(state, table, true, found.now());
    }

    /** Runs the export's {@code after} statements. */
    public void followUp() {
        try {
            session.export().after().forEach(warehouse::execute);
        } catch (TidemarkException e) {
            throw new TidemarkException(
                    e.kind(),
                    "The rows were published, but the SQL under after did not finish: " + e.problem(),
                    "It runs again after the next publish. " + e.remedy(),
                    e);
        }
    }

    private Comparison comparison(
            TableInfo table,
            Loaded loaded,
            boolean findsGone,
            @Nullable Removals removals,
            Comparison.@Nullable Live live) {
        Export export = session.export();
        Cursor cursor = plan.scan().cursor();
        Target target = Target.plain(warehouse, table, cursor).laidOutAs(export.firebase());
        Adoption adoption = plan.export().adoption();
        Export.DeletedRule rule = export.deleted();
        if (adoption != null) {
            Optional<Adoption.OldColumn> column = Optional.ofNullable(rule)
                    .flatMap(given -> session.fit(table.columns()).locate(loaded.schema(), given.field()))
                    .filter(chain -> chain.stream().noneMatch(Column::repeated))
                    .map(Adoption.OldColumn::of)
                    .filter(old -> Set.of(ColumnType.STRING, ColumnType.INT64, ColumnType.BOOL)
                            .contains(old.type()));
            target = target.adopted(adoption, column.orElse(null), rule == null ? List.of() : rule.values());
        }
        Long clock = cursor != null && cursor.kind().isTime() ? Times.micros(plan.madeAt()) : null;
        return new Comparison(
                target,
                loaded.table(),
                plan.scan().from(),
                session.keepsHistory(),
                live == null ? !export.key().isEmpty() : !Flusher.namesKeys(export),
                session.source().traits().ownIds(),
                findsGone ? loaded.readFrom() : null,
                clock,
                removals,
                live);
    }

    /** A resume settles the schema anew, so the staged files stay. */
    private void requireSameColumns(State found) {
        State state = stateTable.read();
        if (state.runId().equals(plan.base()) && !state.columns().equals(found.columns())) {
            throw TidemarkException.unavailable(
                    "A follower added columns to " + warehouse.target()
                            + " while the run was loading, so no row was written.",
                    "Run the export again; staged work is kept.",
                    null);
        }
    }

    /** Gives the table the columns that the rows need, and returns it as it then is. */
    private TableInfo readyTable(Loaded loaded) {
        if (keeper.mustChange(loaded.baseline(), loaded.schema())) {
            // Renaming and widening are outside the transaction, so a run that has already lost must not try them.
            if (!stateTable.read().runId().equals(plan.base())) {
                throw superseded(warehouse.target());
            }
            keeper.conform(loaded.baseline(), loaded.schema());
        }
        return warehouse
                .describe(warehouse.target())
                .filter(info -> StagingColumns.assignable(passed(loaded), info.columns()))
                .orElseThrow(() -> discarding(TidemarkException.unavailable(
                        warehouse.target()
                                + " was altered or dropped while the run was reading, so no row was written.",
                        "Run the export again.",
                        null)));
    }

    private List<Column> passed(Loaded loaded) {
        Predicate<String> stays = session.export().firebase() == null ? OwnColumns.ORDER::equals : OwnColumns::contains;
        return loaded.columns().stream()
                .filter(column -> !stays.test(column.name()))
                .toList();
    }

    private List<String> passedNames(Loaded loaded) {
        return Lists.transform(passed(loaded), Column::name);
    }

    /** The state has the last word, because a transaction can commit and still lose its reply. */
    private State commit(Publication publication) {
        TidemarkException failure = null;
        try {
            warehouse.transact("tidemark_" + session.id() + "_publish", publication.statements());
        } catch (TidemarkException e) {
            if (e.kind() == TidemarkException.Kind.STOPPED) {
                throw e;
            }
            failure = e;
        }
        State state = stateTable.read();
        if (state.receipt(session.id()).isPresent()) {
            return state;
        }
        throw failure == null || !state.runId().equals(plan.base()) ? superseded(warehouse.target()) : explain(failure);
    }

    private TidemarkException explain(TidemarkException failure) {
        TableName table = warehouse.target();
        if (failure.problem().contains("Too many partitions")) {
            return TidemarkException.needsFix(
                    failure.problem(), "Choose a coarser destination.partition.by, and run with --reload.", failure);
        }
        Optional<Publication.Guard> guard = Stream.of(Publication.Guard.values())
                .filter(known -> failure.problem().contains(known.message()))
                .findFirst();
        return guard.isEmpty()
                ? failure
                : discarding(
                        switch (guard.get()) {
                            case FENCE -> superseded(table);
                            case STAGED_ROWS ->
                                TidemarkException.unavailable(
                                        "The staging table does not hold the number of rows that were staged, so none was published.",
                                        "Run the export again.",
                                        failure);
                            case TABLE_HAS_ROWS ->
                                TidemarkException.unavailable(
                                        table + " was emptied while the run was reading, so no row was published.",
                                        "Run the export again; it will read the whole source.",
                                        failure);
                            case MOST_KEYS_REMAIN ->
                                TidemarkException.needsFix(
                                        "More than half of the keys in " + table
                                                + " are gone from the source, so nothing was published.",
                                        "If they were really deleted, run again with --allow-deletes.",
                                        failure);
                        });
    }

    /** For failures that a resume would only meet again. */
    private TidemarkException discarding(TidemarkException failure) {
        new WorkArea(session).folder(plan).remove();
        return failure;
    }
}
