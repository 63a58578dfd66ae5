package dev.tidemark.desktop.model;

import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunOptions;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.history.RunRecord;
import dev.tidemark.workbench.operations.Operations;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Puts the engine's operations into the queue. */
public final class Launcher {
    private final Operations operations;
    private final RunQueue queue;
    private final Predicate<ExportRef> unloads;

    public Launcher(Operations operations, RunQueue queue, Predicate<ExportRef> unloads) {
        this.operations = operations;
        this.queue = queue;
        this.unloads = unloads;
    }

    public TrackedRun run(ExportRef ref, RunOptions options) {
        return queue.submit(
                new TrackedRun(ref, RunRecord.Kind.RUN, options, true, unloads.test(ref)),
                events -> RunStatus.of(operations.run(ref, options, events)));
    }

    /** The search of a file of many for its collections, which stands on the board for that file. */
    TrackedRun look(ExportRef file, Runnable search) {
        return queue.submit(new TrackedRun(file, RunRecord.Kind.RUN, RunOptions.DEFAULT, true), events -> {
            search.run();
            return RunStatus.QUEUED.with(RunState.SUCCEEDED);
        });
    }

    public TrackedRun follow(ExportRef ref) {
        return queue.submit(
                new TrackedRun(ref, RunRecord.Kind.FOLLOW, RunOptions.DEFAULT, true),
                events -> RunStatus.of(operations.follow(ref, events)));
    }

    /** The same run again, keeping what it has staged. */
    public TrackedRun resume(TrackedRun run) {
        return run.follows()
                ? follow(run.ref())
                : run(run.ref(), run.options().withRestart(false).withStageOnly(false));
    }

    /** @param first hears each event before the run goes on, so it can hold the run back */
    public TrackedRun verify(ExportRef ref, Consumer<RunEvent> first) {
        return queue.submit(
                new TrackedRun(ref, RunRecord.Kind.VERIFY, RunOptions.DEFAULT, true),
                events -> RunStatus.of(operations.verify(ref, events.andThen(first))));
    }

    public TrackedRun repair(ExportRef ref, boolean allowDeletes) {
        return queue.submit(
                new TrackedRun(ref, RunRecord.Kind.REPAIR, RunOptions.DEFAULT.withAllowDeletes(allowDeletes), true),
                events -> RunStatus.of(operations.repair(ref, allowDeletes, events)));
    }
}
