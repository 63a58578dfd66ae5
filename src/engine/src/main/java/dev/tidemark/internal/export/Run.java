package dev.tidemark.internal.export;

import static java.util.Objects.requireNonNullElse;

import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.Watermark;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.support.RemoteExecutor;
import dev.tidemark.internal.table.State;
import dev.tidemark.internal.table.StateTable;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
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
    private volatile boolean complete;

    public Run(String id, String export, RunOptions options, Events events) {
        this.id = id;
        this.export = export;
        this.options = options;
        this.events = events;
    }

    public void perform(Session session) {
        perform(session, null);
    }

    /** @param executor stages the batches; null to read them in this process */
    public void perform(Session session, @Nullable RemoteExecutor executor) {
        events.stage(RunEvent.Stage.PLANNING);
        Baseline found = Baseline.read(session);
        WorkArea area = new WorkArea(session);
        Optional<WorkArea.Unfinished> unfinished = area.unfinished(found, options);
        Plan plan = unfinished
                .map(WorkArea.Unfinished::plan)
                .orElseGet(() -> new Planner(session, found, Purpose.RUN, options)
                        .plan(false)
                        .plan());
        resumed = unfinished.isPresent();
        watermark = plan.at(plan.watermark());
        plan.warnings().forEach(events::warn);
        Pipeline pipeline = new Pipeline(session, found, plan, executor);
        pipeline.announce(resumed);
        if (options.restart()) {
            area.discard(plan.base());
        }
        if (cannotShapeTable(session, found, plan)) {
            return;
        }
        if (!resumed) {
            area.folder(plan).save(plan);
        }
        List<Manifest> earlier = unfinished.map(WorkArea.Unfinished::manifests).orElse(List.of());
        if (options.stageOnly()) {
            bytes = pipeline.stage(earlier);
            return;
        }
        Publisher publisher = new Publisher(session, plan);
        try {
            session.warehouse().prepare();
            Loaded loaded = pipeline.load(earlier);
            bytes = loaded.bytes();
            receipt = publisher.publish(loaded, options.allowDeletes());
        } catch (TidemarkException e) {
            throw withRestartHint(diagnose(session, plan, e));
        }
        watermark = plan.at(plan.nextWatermark());
        try {
            publisher.followUp();
            complete = true;
        } finally {
            clean(session, plan);
        }
    }

    /** Removes the files and staging tables that a publish has outdated. What it leaves, a later run removes. */
    public static void clean(Session session, Plan plan) {
        try {
            session.events().stage(RunEvent.Stage.CLEANING);
            new WorkArea(session).sweep(plan.base());
        } catch (TidemarkException e) {
            session.events().warn("Staged files were left for the next run to remove. " + e.problem());
        }
    }

    /** @param failure what {@link #perform} threw, if anything */
    public RunSummary summary(@Nullable TidemarkException failure) {
        RunSummary.Failure counted = failure == null || complete ? null : RunSummary.Failure.of(failure);
        RunSummary.Status status = counted != null
                ? statusOf(counted.kind())
                : options.stageOnly() ? RunSummary.Status.STAGED : RunSummary.Status.SUCCEEDED;
        State.Receipt counts = requireNonNullElse(receipt, new State.Receipt(id, 0, 0));
        return new RunSummary(
                export,
                id,
                status,
                resumed,
                events.documentsRead(),
                counts.published(),
                counts.extra(),
                bytes,
                watermark,
                Duration.ofNanos(System.nanoTime() - started),
                events.warnings(),
                counted);
    }

    /** Whoever has corrected a document in the source would otherwise meet its staged copy in every run. */
    private TidemarkException withRestartHint(TidemarkException failure) {
        return !resumed
                        || failure.kind() != TidemarkException.Kind.NEEDS_FIX
                        || failure.remedy().contains("--restart")
                ? failure
                : TidemarkException.needsFix(
                        failure.problem(),
                        failure.remedy() + " This run resumed staged work; --restart reads the source anew.",
                        failure);
    }

    public static RunSummary.Status statusOf(TidemarkException.Kind kind) {
        return switch (kind) {
            case STOPPED -> RunSummary.Status.STOPPED;
            case SUPERSEDED -> RunSummary.Status.SUPERSEDED;
            default -> RunSummary.Status.FAILED;
        };
    }

    /** An empty source tells neither the cursor's type nor the columns that a layout may name. */
    private static boolean cannotShapeTable(Session session, Baseline found, Plan plan) {
        if (plan.documents() > 0) {
            return false;
        }
        return plan.meantFor(found).table() != null
                ? plan.batches().isEmpty()
                : !new TableKeeper(session, plan).canCreate(plan.schema());
    }

    /** A run that wins removes the files of those that lost, whose loads then fail for that reason alone. */
    private static TidemarkException diagnose(Session session, Plan plan, TidemarkException failure) {
        boolean lost = failure.kind() == TidemarkException.Kind.SUPERSEDED;
        if (failure.kind() == TidemarkException.Kind.NEEDS_FIX
                || failure.kind() == TidemarkException.Kind.UNAVAILABLE) {
            try {
                State state = new StateTable(session.warehouse()).read();
                lost = !state.runId().equals(plan.base())
                        && state.receipt(session.id()).isEmpty();
            } catch (TidemarkException unknown) {
                failure.addSuppressed(unknown);
            }
        }
        if (lost) {
            clean(session, plan);
        }
        return lost ? Publisher.superseded(session.warehouse().target()) : failure;
    }
}
