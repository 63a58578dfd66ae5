package dev.tidemark.internal.export;

import static java.util.Objects.requireNonNullElse;

import dev.tidemark.api.Remedy;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.Verdict;
import dev.tidemark.api.Watermark;
import dev.tidemark.internal.export.plan.Goal;
import dev.tidemark.internal.export.plan.Plan;
import dev.tidemark.internal.export.publish.Aftermath;
import dev.tidemark.internal.export.publish.Conclusion;
import dev.tidemark.internal.export.stage.WorkArea;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.support.RemoteExecutor;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.TableKeeper;
import dev.tidemark.internal.table.retain.Pruner;
import dev.tidemark.internal.table.state.State;
import dev.tidemark.internal.table.tail.FreshRows;
import dev.tidemark.internal.table.tail.TailFolder;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One run of an export, or the rest of one that was interrupted. Its summary can be had at any time, from any thread. */
public final class Run {
    private final String id;
    private final String export;
    private final RunOptions options;
    private final Events events;
    private final long started = System.nanoTime();

    private volatile boolean resumed;
    private volatile long bytes;
    private volatile @Nullable Watermark watermark;
    private volatile State.@Nullable Receipt receipt;
    private volatile @Nullable Verdict verdict;
    private volatile boolean complete;

    public Run(String id, String export, RunOptions options, Events events) {
        this.id = id;
        this.export = export;
        this.options = options;
        this.events = events;
    }

    /** @param executor stages the batches; null to read them in this process */
    public void perform(Session session, @Nullable RemoteExecutor executor) {
        WorkArea area = session.area();
        TailFolder tails = new TailFolder(session.table());
        if (options.reload()) {
            FreshRows.refuseRename(session.table(), session.table().read());
            // The follower goes on from the position that the plan finds.
            tails.foldAll();
            // A folded tail that a kill has left would keep the values that new masks hide.
            tails.sweep();
        } else {
            tails.foldChanges();
        }
        try (Operation operation = Operation.plan(
                session,
                new Goal.Copy(options),
                found -> area.unfinished(found, session.planner().settings(), options))) {
            Plan plan = operation.plan();
            resumed = operation.resumed();
            watermark = plan.at(plan.start().watermark());
            if (options.restart()) {
                area.discard(plan.base());
            }
            if (cannotShapeTable(session.table(), operation)) {
                verdict = ofEmptySource(operation.baseline());
                complete = true;
                return;
            }
            // Nobody is to resume a plan with nothing in it, which ends without outdating anything.
            if (!resumed
                    && (plan.documents() > 0 || options.stageOnly() || plan.backup() != null || executor != null)) {
                operation.folder().save(plan);
            }
            if (options.stageOnly()) {
                bytes = operation.stage(executor);
            } else {
                finish(session, operation, executor);
            }
        }
    }

    /** @param failure what {@link #perform} threw, if anything */
    public RunSummary summary(@Nullable TidemarkException failure) {
        // Once it is complete, a run is only tidying up.
        RunSummary.Failure counted = failure == null || complete ? null : RunSummary.Failure.of(failure);
        RunSummary.Status succeeded = options.stageOnly() ? RunSummary.Status.STAGED : RunSummary.Status.SUCCEEDED;
        State.Receipt counts = requireNonNullElse(receipt, new State.Receipt(id, 0, 0));
        return new RunSummary(
                export,
                id,
                counted != null ? statusOf(counted.kind()) : succeeded,
                resumed,
                events.documentsRead(),
                counts.published(),
                counts.extra(),
                bytes,
                watermark,
                Duration.ofNanos(System.nanoTime() - started),
                events.warningDetails(),
                counted,
                options.stageOnly() ? null : verdict);
    }

    public static RunSummary.Status statusOf(TidemarkException.Kind kind) {
        return switch (kind) {
            case STOPPED -> RunSummary.Status.STOPPED;
            case SUPERSEDED -> RunSummary.Status.SUPERSEDED;
            default -> RunSummary.Status.FAILED;
        };
    }

    private void finish(Session session, Operation operation, @Nullable RemoteExecutor executor) {
        ManagedTable table = session.table();
        Plan plan = operation.plan();
        Conclusion conclusion;
        try {
            conclusion = operation.conclude(executor);
            bytes = conclusion.stagedBytes();
            session.planner().recheckMasks(plan, operation.baseline());
            if (conclusion.isQuiet()) {
                conclusion.note();
            } else {
                receipt = operation.publish(conclusion);
            }
        } catch (TidemarkException e) {
            throw withRestartHint(e);
        }
        watermark = plan.at(plan.start().nextWatermark());
        verdict = conclusion.assessment().verdict();
        try {
            if (plan.backup() != null) {
                session.migrator().afterReload(plan, operation.baseline().state(), options.confirmed());
            }
            new Pruner(table, events).pruneIfDue(operation.baseline().now());
            Aftermath.runAfter(table);
            if (plan.scan().whole()
                    && (table.export().cursor() == null
                            || table.export().destination().mode() == Destination.Mode.REPLACE)) {
                Aftermath.refuseMassDelete(table.name(), conclusion.assessment());
            }
            complete = true;
        } finally {
            operation.clean();
        }
    }

    /** Whoever has corrected a document in the source would otherwise meet its staged copy in every run. */
    private TidemarkException withRestartHint(TidemarkException failure) {
        return !resumed || failure.kind() != TidemarkException.Kind.NEEDS_FIX || failure.offers(Remedy.Action.RESTART)
                ? failure
                : failure.reworded(
                                failure.problem(),
                                failure.remedy() + " This run resumed staged work; a restart reads the source anew.")
                        .offering(Remedy.RESTART);
    }

    /** An empty source tells neither the cursor's type nor the columns that a table's options may name. */
    private boolean cannotShapeTable(ManagedTable table, Operation operation) {
        Plan plan = operation.plan();
        if (plan.documents() > 0) {
            return false;
        }
        return operation.baseline().table() != null
                ? plan.batches().isEmpty()
                        && plan.scan().cursor() == null
                        && table.export().cursor() != null
                : new TableKeeper(table, plan.blueprint(), events)
                        .objection(plan.schema())
                        .isPresent();
    }

    private static Verdict ofEmptySource(Baseline baseline) {
        return baseline.hasRows()
                ? new Verdict(
                        Verdict.Outcome.UNCHECKED,
                        0L,
                        null,
                        Map.of(),
                        0,
                        baseline.now(),
                        null,
                        "The source is empty, so the table was left as it is.")
                : new Verdict(Verdict.Outcome.MATCHES, 0L, 0L, Map.of(), 0, baseline.now(), baseline.now(), null);
    }
}
