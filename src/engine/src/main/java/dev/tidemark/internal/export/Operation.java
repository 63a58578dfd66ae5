package dev.tidemark.internal.export;

import dev.tidemark.api.RunEvent;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.export.load.SchemaResolver;
import dev.tidemark.internal.export.load.Transfer;
import dev.tidemark.internal.export.plan.BatchSeal;
import dev.tidemark.internal.export.plan.Goal;
import dev.tidemark.internal.export.plan.Plan;
import dev.tidemark.internal.export.plan.Planner;
import dev.tidemark.internal.export.publish.Conclusion;
import dev.tidemark.internal.export.publish.PublishCode;
import dev.tidemark.internal.export.publish.Publisher;
import dev.tidemark.internal.export.reconcile.Assessment;
import dev.tidemark.internal.export.reconcile.Assessor;
import dev.tidemark.internal.export.reconcile.Reconciler;
import dev.tidemark.internal.export.stage.BatchProgress;
import dev.tidemark.internal.export.stage.BatchReader;
import dev.tidemark.internal.export.stage.Manifest;
import dev.tidemark.internal.export.stage.Stager;
import dev.tidemark.internal.export.stage.WorkArea;
import dev.tidemark.internal.export.stage.WorkFolder;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.spi.source.Extent;
import dev.tidemark.internal.spi.source.Inquiry;
import dev.tidemark.internal.spi.source.Reconciled;
import dev.tidemark.internal.spi.source.Snapshot;
import dev.tidemark.internal.spi.source.SnapshotLostException;
import dev.tidemark.internal.spi.warehouse.TableChange;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.support.MemoryBudget;
import dev.tidemark.internal.support.RemoteExecutor;
import dev.tidemark.internal.support.Words;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.Blueprint;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.TableKeeper;
import dev.tidemark.internal.table.TableRules;
import dev.tidemark.internal.table.state.State;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The one path of every run, repair, verification and count: plan, stage, load, reconcile. The caller then decides from
 * the {@link Conclusion} whether to publish.
 */
public final class Operation implements AutoCloseable {
    private final Session session;
    private final ManagedTable table;
    private final Events events;
    private final Goal goal;
    private final Plan plan;
    private final boolean resumed;
    private final Baseline baseline;
    private final Stager stager;
    private final BatchReader reader;
    private final Transfer transfer;

    private Operation(Session session, Goal goal, Baseline found, WorkArea.Unfinished work, boolean resumed) {
        this.session = session;
        this.table = session.table();
        this.events = session.events();
        this.goal = goal;
        this.plan = work.plan();
        this.resumed = resumed;
        this.baseline = plan.meantFor(found);
        BatchProgress progress = new BatchProgress(events, plan.batches().size());
        this.stager = new Stager(
                session.conversion(),
                plan.blueprint(),
                baseline.columns(),
                goal.stagesFields(),
                session.area().folder(plan, goal),
                progress);
        this.reader = new BatchReader(
                session.source(),
                plan.batches(),
                work.manifests(),
                () -> baseline.state().afterLastRead(table.warehouse().now()),
                progress);
        this.transfer = new Transfer(table, baseline, stager);
    }

    /** @param unfinished finds work to go on with, given the destination as it is */
    public static Operation plan(
            Session session, Goal goal, Function<Baseline, Optional<WorkArea.Unfinished>> unfinished) {
        session.events().stage(RunEvent.Stage.PLANNING);
        Baseline found = session.table().read();
        Optional<WorkArea.Unfinished> earlier = unfinished.apply(found);
        Planner.Draft draft = earlier.map(work -> new Planner.Draft(work.plan(), List.of()))
                .orElseGet(() -> session.planner().plan(session.id(), found, goal, Planner.Sampling.SPARING));
        Plan plan = draft.plan();
        if (goal.stagesFields() && !goal.options().stageOnly()) {
            requireWritable(session, plan.meantFor(found), draft);
        }
        plan.warnings().forEach(session.events()::warn);
        session.events()
                .send(new RunEvent.Planned(
                        earlier.isPresent(),
                        plan.documents(),
                        plan.describeBatches(),
                        session.estimates().of(plan, plan.meantFor(found), goal)));
        return new Operation(
                session, goal, found, earlier.orElse(new WorkArea.Unfinished(plan, List.of())), earlier.isPresent());
    }

    public Plan plan() {
        return plan;
    }

    public boolean resumed() {
        return resumed;
    }

    public Baseline baseline() {
        return baseline;
    }

    public WorkFolder folder() {
        return stager.folder();
    }

    /**
     * Takes the plan only as far as the store.
     *
     * @param executor stages the batches; null to read them in this process
     * @return the size of what is staged
     */
    public long stage(@Nullable RemoteExecutor executor) {
        long bytes = read(executor, manifest -> {}).stream()
                .mapToLong(Manifest::bytes)
                .sum();
        reader.release();
        return bytes;
    }

    public Conclusion conclude(@Nullable RemoteExecutor executor) {
        return diagnosed(() -> {
            table.warehouse().prepare();
            List<Manifest> manifests = read(executor, transfer::offer);
            Snapshot snapshot = snapshot();
            Reconciler reconciler = new Reconciler(table, baseline, plan, stager, transfer, manifests, snapshot);
            Reconciled found = reconcile(reconciler, snapshot);
            reader.release();
            Assessment assessment = new Assessor(table.export(), baseline, plan, reconciler).assess(found, goal);
            return new Conclusion(
                    table,
                    baseline,
                    plan,
                    reconciler,
                    assessment,
                    session.source().traits().ownVersions());
        });
    }

    public State.Receipt publish(Conclusion conclusion) {
        return diagnosed(() -> conclusion.publish(session.id()));
    }

    /** Removes this operation's files and staging tables, and those that are outdated. What it leaves, a later run removes. */
    public void clean() {
        try {
            events.stage(RunEvent.Stage.CLEANING);
            folder().remove();
            session.area().sweep();
        } catch (TidemarkException e) {
            events.warn(PublishCode.NOT_TIDIED.warning(
                    "Staged files were left for the next run to remove. " + e.problem()));
        }
    }

    @Override
    public void close() {
        transfer.close();
    }

    /** So that a table which cannot take the run says so before the source is read. */
    private static void requireWritable(Session session, Baseline baseline, Planner.Draft draft) {
        ManagedTable table = session.table();
        Set<TableChange> changes = EnumSet.of(TableChange.INSERT);
        if (draft.plan().backup() != null) {
            TableRules.refuseLosing(table.name(), table.warehouse().protections(table.name()));
            changes.add(TableChange.RENAME);
        } else if (!table.keepsHistory()) {
            changes.add(TableChange.REWRITE);
        }
        Blueprint blueprint = draft.plan().blueprint();
        if (baseline.table() != null
                && baseline.table().streamed()
                && new TableKeeper(table, blueprint, session.events())
                        .widens(
                                baseline,
                                new SchemaResolver(table, session.conversion(), baseline, blueprint)
                                        .resolve(draft.sample()))) {
            changes.add(TableChange.WIDEN);
        }
        table.warehouse().requireWritable(changes);
    }

    private List<Manifest> read(@Nullable RemoteExecutor executor, Consumer<Manifest> onStaged) {
        events.stage(RunEvent.Stage.READING);
        int readers = table.export().readers();
        if (executor != null) {
            return reader.finish(
                    (number, snapshot) -> new BatchOrder(folder().name(""), number, snapshot, baseline.columns())
                            .giveTo(executor, events),
                    readers,
                    onStaged);
        }
        BatchSeal seal = session.seal();
        int own = Math.min(readers, BatchReader.MOST_OWN_READERS);
        return MemoryBudget.OF_PROCESS.reading(
                Math.min(own, plan.batches().size()),
                plan.documents(),
                () -> reader.finish(
                        (number, snapshot) -> stager.stage(session.source(), plan, seal, number, snapshot),
                        own,
                        onStaged));
    }

    /** Work that another machine staged can be finished without the source. */
    private Snapshot snapshot() {
        if (plan.start().byCursor() || plan.scan().until() != null) {
            return reader.lastSnapshot().orElse(new Snapshot("", plan.madeAt()));
        }
        try {
            return reader.snapshot();
        } catch (TidemarkException e) {
            return reader.lastSnapshot().filter(last -> mayGoOnWithout(e)).orElseThrow(() -> e);
        }
    }

    private Reconciled reconcile(Reconciler reconciler, Snapshot snapshot) {
        if (plan.scan().until() != null) {
            return unchecked("A backfill that has an end is not held against the source. The next run is.", reconciler);
        }
        events.stage(RunEvent.Stage.COMPARING);
        Reconciled found;
        try {
            Inquiry inquiry = plan.start().inquiry(table.export(), baseline, goal.options());
            found = plan.start().tracker(session.source()).reconcile(inquiry, plan.scan(), snapshot, reconciler);
        } catch (SnapshotLostException e) {
            found = unchecked(
                    "The source could not be counted as it was read. " + Words.sentence(e.getMessage()), reconciler);
        } catch (TidemarkException e) {
            if (!mayGoOnWithout(e)) {
                throw e;
            }
            found = unchecked("Staged work was finished without counting the source. " + e.problem(), reconciler);
        }
        if (table.export().destination().mode() != Destination.Mode.REPLACE) {
            return found;
        }
        reconciler.complete(List.of(Extent.ALL));
        return Reconciled.of(new Reconciled.Finding.Matches(), found.position(), null, plan.madeAt());
    }

    private boolean mayGoOnWithout(TidemarkException failure) {
        return resumed && goal instanceof Goal.Copy && failure.kind() != TidemarkException.Kind.STOPPED;
    }

    private static Reconciled unchecked(String reason, Reconciler reconciler) {
        return Reconciled.of(new Reconciled.Finding.Unchecked(reason), reconciler.oldPosition(), null, null);
    }

    private <T> T diagnosed(Supplier<T> step) {
        try {
            return step.get();
        } catch (TidemarkException e) {
            if (goal.stagesFields() && isSuperseded(e)) {
                clean();
                throw Publisher.superseded(table.name());
            } else if (e.is(PublishCode.TABLE_CHANGED) || e.is(PublishCode.ROWS_LOST)) {
                // A resume would only meet the same again.
                folder().remove();
            }
            throw e;
        }
    }

    /** A run that wins removes the files of those that lost, whose loads then fail for that reason alone. */
    private boolean isSuperseded(TidemarkException failure) {
        if (failure.kind() != TidemarkException.Kind.NEEDS_FIX
                && failure.kind() != TidemarkException.Kind.UNAVAILABLE) {
            return failure.kind() == TidemarkException.Kind.SUPERSEDED;
        }
        try {
            State state = table.state().read();
            return !state.runId().equals(plan.base())
                    && state.receipt(session.id()).isEmpty();
        } catch (TidemarkException unknown) {
            failure.addSuppressed(unknown);
            return false;
        }
    }
}
