package dev.tidemark.desktop.model;

import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunOptions;
import dev.tidemark.workbench.history.RunRecord;
import dev.tidemark.workbench.operations.Operations;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Puts the engine's operations into the queue. */
public final class Launcher {
    private final Operations operations;
    private final RunQueue queue;
    private final Predicate<Path> unloads;

    public Launcher(Operations operations, RunQueue queue, Predicate<Path> unloads) {
        this.operations = operations;
        this.queue = queue;
        this.unloads = unloads;
    }

    public TrackedRun run(Path file, RunOptions options) {
        return queue.submit(
                new TrackedRun(file, RunRecord.Kind.RUN, options, true, unloads.test(file)),
                events -> RunStatus.of(operations.run(file, options, events)));
    }

    public TrackedRun follow(Path file) {
        return queue.submit(
                new TrackedRun(file, RunRecord.Kind.FOLLOW, RunOptions.DEFAULT, true),
                events -> RunStatus.of(operations.follow(file, events)));
    }

    /** The same run again, keeping what it has staged. */
    public TrackedRun resume(TrackedRun run) {
        return run.follows()
                ? follow(run.file())
                : run(run.file(), run.options().withRestart(false).withStageOnly(false));
    }

    /** @param first hears each event before the run goes on, so it can hold the run back */
    public TrackedRun verify(Path file, Consumer<RunEvent> first) {
        return queue.submit(
                new TrackedRun(file, RunRecord.Kind.VERIFY, RunOptions.DEFAULT, true),
                events -> RunStatus.of(operations.verify(file, events.andThen(first))));
    }

    public TrackedRun repair(Path file, boolean allowDeletes) {
        return queue.submit(
                new TrackedRun(file, RunRecord.Kind.REPAIR, RunOptions.DEFAULT.withAllowDeletes(allowDeletes), true),
                events -> RunStatus.of(operations.repair(file, allowDeletes, events)));
    }
}
