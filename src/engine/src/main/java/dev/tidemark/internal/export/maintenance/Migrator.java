package dev.tidemark.internal.export.maintenance;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Cost;
import dev.tidemark.api.Migration;
import dev.tidemark.api.Migration.Kind;
import dev.tidemark.api.Remedy;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.export.convert.Conversion;
import dev.tidemark.internal.export.load.Upload;
import dev.tidemark.internal.export.plan.Estimates;
import dev.tidemark.internal.export.plan.MigrationPlan;
import dev.tidemark.internal.export.plan.MigrationPlanner;
import dev.tidemark.internal.export.plan.Plan;
import dev.tidemark.internal.export.stage.WorkArea;
import dev.tidemark.internal.schema.Masker;
import dev.tidemark.internal.schema.RowMaker;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.settings.Masks;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.WarehouseCode;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.FencedChange;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.migration.Backup;
import dev.tidemark.internal.table.migration.MaskChange;
import dev.tidemark.internal.table.migration.MigrationCode;
import dev.tidemark.internal.table.migration.RebuildSql;
import dev.tidemark.internal.table.migration.StoredTable;
import dev.tidemark.internal.table.migration.TablePlan;
import dev.tidemark.internal.table.state.Amendment;
import dev.tidemark.internal.table.state.Checkpoint;
import dev.tidemark.internal.table.state.Fingerprint;
import dev.tidemark.internal.table.state.Journal;
import dev.tidemark.internal.table.state.State;
import dev.tidemark.internal.table.tail.FreshRows;
import dev.tidemark.internal.table.tail.TailFolder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Brings a table and its backups in line with the export's {@code fields} settings.
 *
 * <p>BigQuery changes no table's definition in a transaction. So one fenced change shuts out runs and flushes, new tables
 * are built beside the old ones, and a second commits to them. What follows that is left to {@link Swaps}.
 */
public record Migrator(ManagedTable table, Source source, Conversion conversion, WorkArea area, Events events) {
    static final String FOLDER = "migration";

    /** BigQuery's least bills, for the statements on the state and on small tables. */
    private static final long LEAST_BILLED = 200_000_000;

    public Migration preview() {
        if (table.state().read().migration() == null) {
            // The steps are found by searching the table, and a value to be masked may be in a tail alone.
            new TailFolder(table).foldChanges();
        }
        Baseline found = table.readDuringMigration();
        Journal journal = found.state().migration();
        if (journal != null && !journal.swaps().isEmpty()) {
            return unfinished("Finish the migration that was interrupted, by putting its new tables in place.");
        }
        MigrationPlanner planner = planner(found);
        MigrationPlan plan = planner.plan();
        if (plan.steps().isEmpty()
                && (journal != null
                        || !table.warehouse().tables(table.migrationPrefix()).isEmpty())) {
            return unfinished("Give up the migration that was interrupted, which has changed nothing.");
        }
        long reads = plan.has(Kind.UNMASK) || plan.has(Kind.CARRY_VERSIONS)
                ? planner.source().reads()
                : 0;
        long bytes = table.warehouse().bills() && !plan.steps().isEmpty()
                ? LEAST_BILLED
                        + plan.tables().stream()
                                .mapToLong(TablePlan::bytesBilled)
                                .sum()
                : 0;
        plan.warnings().forEach(events::warn);
        if (!plan.removals().isEmpty()) {
            events.warn(Remains.of(table.warehouse()));
        }
        Cost cost = new Cost(reads, bytes, new Estimates(table, source).dollars((double) reads, (double) bytes));
        return new Migration(table.export().name(), plan.steps(), cost, false, events.warningDetails());
    }

    /** @param confirmed a preview. No values are removed but those that it names */
    public Migration apply(Migration confirmed) {
        State state = table.readDuringMigration().state();
        Journal journal = state.migration();
        List<Migration.Step> steps = confirmed.steps();
        if (journal != null && !journal.swaps().isEmpty()) {
            swaps().finish(state);
        } else if (!steps.isEmpty()) {
            steps = migrate(state, planner -> requireConfirmed(planner.plan(), confirmed))
                    .steps();
        }
        confirmed.warnings().forEach(events::warn);
        return new Migration(
                confirmed.export(),
                steps.isEmpty() ? confirmed.steps() : steps,
                confirmed.cost(),
                true,
                events.warningDetails());
    }

    /**
     * @param before the state from which the reload was planned
     * @param confirmed by this run. A plan that warns of removals was confirmed by the run that made it
     */
    public void afterReload(Plan reload, State before, boolean confirmed) {
        String backup = requireNonNull(reload.backup());
        Backup.mark(table.warehouse(), table.name().sibling(backup), before);
        if (MaskChange.masksAnything(table.export().fields())) {
            try {
                Baseline found = table.read();
                MigrationPlan plan = planner(found).planBackups();
                // A follower with the old masks can store the first such value after the reload was planned.
                if (!plan.removals().isEmpty() && !confirmed && !warnsOfRemovals(reload)) {
                    throw CommonCode.NOT_CONFIRMED.needsFix(
                            "These steps were not confirmed: " + plan.removals(),
                            "The values were stored after the reload was planned.");
                }
                if (!plan.steps().isEmpty()) {
                    migrate(found.state(), MigrationPlanner::planBackups);
                }
            } catch (TidemarkException e) {
                throw e.reworded(
                                "The table was built anew, but its backups still hold values that are masked now. "
                                        + e.problem(),
                                e.remedy() + " A migration removes them.")
                        .offering(Remedy.MIGRATE);
            }
        }
    }

    private static boolean warnsOfRemovals(Plan reload) {
        return reload.warnings().stream().anyMatch(warning -> warning.is(MigrationCode.BACKUPS_MASKED));
    }

    private MigrationPlan migrate(State before, Function<MigrationPlanner, MigrationPlan> planning) {
        if (before.export() == null) {
            throw MigrationCode.CANNOT_MIGRATE.needsFix(
                    "No run has published to " + table.name() + " yet.", "Run the export first.");
        }
        State locked =
                new FencedChange(table, before).commit(Amendment.of(before).with(Journal.BUILDING), List.of());
        MigrationPlan plan;
        Commit commit;
        try {
            TailFolder tails = new TailFolder(table);
            tails.foldDuringMigration();
            tails.sweep();
            // Planned again, since a follower may have written until just now.
            events.stage(RunEvent.Stage.PLANNING);
            MigrationPlanner planner = planner(table.readDuringMigration());
            plan = planning.apply(planner);
            commit = build(locked, planner, plan);
        } catch (TidemarkException e) {
            throw swaps().abandon(locked, e);
        }
        events.stage(RunEvent.Stage.PUBLISHING);
        State committed;
        try {
            committed = new FencedChange(table, locked).commit(commit.amendment, commit.statements);
        } catch (TidemarkException e) {
            // After any other failure the commit may have happened, and its tables are needed.
            throw e.kind() == TidemarkException.Kind.SUPERSEDED ? swaps().abandon(locked, e) : e;
        }
        swaps().finish(committed);
        return plan;
    }

    private record Commit(Amendment amendment, List<String> statements) {}

    private Commit build(State locked, MigrationPlanner planner, MigrationPlan plan) {
        plan.tables().forEach(next -> refuseStreamed(next.table()));
        if (plan.tables().stream().anyMatch(next -> !next.table().isBackup())) {
            FreshRows.refuse(table, table.readDuringMigration(), "let another table take its place");
        }
        Upload upload = new Upload(table.warehouse(), area.folder(locked.runId(), FOLDER), events);
        Fingerprint export = requireNonNull(locked.export());
        events.stage(RunEvent.Stage.READING);
        TableName versions =
                readSource(planner, plan, MaskChange.of(export, table.export().fields()), upload);
        events.stage(RunEvent.Stage.LOADING);
        Schema columns = locked.columns();
        Checkpoint checkpoint = locked.checkpoint();
        List<Journal.Swap> swaps = new ArrayList<>();
        List<String> statements = new ArrayList<>();
        for (TablePlan next : plan.tables()) {
            StoredTable old = next.table();
            TableRebuild.Built built = new TableRebuild(table, next, conversion.masker(), source.traits(), upload)
                    .build(swaps().prefix(locked).table() + "_" + swaps.size(), old.isBackup() ? null : versions);
            swaps.add(built.swap());
            if (old.isBackup()) {
                Backup.masked(
                        table.warehouse(), table.warehouse().work(built.swap().successor()), old, planner.stated());
                continue;
            }
            columns = built.columns();
            export = export.with(next.adoptionAfterwards());
            if (next.removesValues()) {
                // A source's position can hold names and values, as the edges of its ranges.
                checkpoint = Masks.of(table.export()).onEdges() == Masks.Mask.NONE
                        ? checkpoint
                        : checkpoint.with(checkpoint.position().onlyBudgets());
            }
            if (next.changesKeys()) {
                table.keyLists()
                        .forEach(list -> statements.add(
                                "DELETE FROM " + table.warehouse().dialect().table(list) + " WHERE TRUE"));
            }
        }
        plan.tables().forEach(next -> requireUnchanged(next.table()));
        return new Commit(
                new Amendment(export.withMasksOf(planner.stated()), columns, checkpoint, new Journal(swaps), false),
                statements);
    }

    /** @return the table of old and new versions, if the plan carries them over */
    private @Nullable TableName readSource(
            MigrationPlanner planner, MigrationPlan plan, MaskChange masks, Upload upload) {
        Consumer<Document> check = plan.has(Kind.UNMASK) ? planner.unmasking(masks) : document -> {};
        if (!plan.has(Kind.CARRY_VERSIONS)) {
            if (plan.has(Kind.UNMASK)) {
                planner.source().read(check);
            }
            return null;
        }
        RowMaker maker = planner.source().maker();
        Masker old = conversion.masker().under(masks.old());
        return upload.load(
                RebuildSql.VERSION_COLUMNS,
                rows -> planner.source()
                        .read(check.andThen(document -> rows.accept(new Value.Struct(Map.of(
                                "old_version", new Value.Text(Long.toString(maker.contentVersion(document, old))),
                                "new_version",
                                        new Value.Text(Long.toString(
                                                maker.contentVersion(document, conversion.masker())))))))));
    }

    private static MigrationPlan requireConfirmed(MigrationPlan plan, Migration confirmed) {
        for (Migration.Step step : plan.steps()) {
            if (step.removesValues()
                    && confirmed.steps().stream()
                            .noneMatch(known -> known.removesValues()
                                    && known.kind() == step.kind()
                                    && known.table().equals(step.table())
                                    && known.field().equals(step.field()))) {
                throw MigrationCode.MIGRATION_CHANGED
                        .needsFix(
                                "The migration now has a step that was not confirmed: " + step.description(),
                                "Look at its steps again.")
                        .offering(Remedy.MIGRATE);
            }
        }
        return plan;
    }

    private static void refuseStreamed(StoredTable stored) {
        if (stored.info().streamed()) {
            throw MigrationCode.CANNOT_MIGRATE.unavailable(
                    stored.name() + " is being streamed into, and a new table would miss its newest rows.",
                    "Stop what streams into it, such as a follower or the Firebase extension, and migrate again after 90 minutes.",
                    null);
        }
    }

    /** The fence shuts out only Tidemark. */
    private void requireUnchanged(StoredTable stored) {
        if (table.warehouse()
                .describe(stored.name())
                .filter(info -> info.isUnwrittenSince(stored.info()))
                .isEmpty()) {
            throw WarehouseCode.CONCURRENT_CHANGE.unavailable(
                    stored.name() + " changed during the migration, so it is left as it is.",
                    "Stop whatever else writes to it, and migrate again.",
                    null);
        }
    }

    private Migration unfinished(String description) {
        return new Migration(
                table.export().name(),
                List.of(new Migration.Step(Kind.FINISH, table.name().toString(), "", 0, description)),
                new Cost(0, 0, 0),
                false,
                List.of());
    }

    private MigrationPlanner planner(Baseline found) {
        return new MigrationPlanner(table, source, conversion, found);
    }

    private Swaps swaps() {
        return new Swaps(table, area, events);
    }
}
