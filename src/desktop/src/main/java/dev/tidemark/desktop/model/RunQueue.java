package dev.tidemark.desktop.model;

import dev.tidemark.api.RunEvent;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.desktop.task.Background;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.history.ProgressTracker;
import dev.tidemark.workbench.operations.Operations;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;

/** Makes this window's runs in the order asked for, on the workbench's lanes. Followers never end, so they take none. */
public final class RunQueue {
    private static final Duration REFRESH = Duration.ofMillis(200);

    /** Runs off the JavaFX thread, and is interrupted to stop. */
    public interface Work {
        RunStatus perform(Consumer<RunEvent> listener);
    }

    private record Started(ProgressTracker tracker, Runnable interrupt) {}

    private final RunBoard board;
    private final Background background;
    private final Executor lanes;
    private final BooleanProperty busy = new SimpleBooleanProperty();
    private final BooleanProperty working = new SimpleBooleanProperty();
    private final Set<TrackedRun> waiting = new LinkedHashSet<>();
    private final Map<TrackedRun, Started> started = new HashMap<>();

    public RunQueue(RunBoard board, Executor lanes, Background background) {
        this.lanes = lanes;
        this.board = board;
        this.background = background;

        background.every(REFRESH, this::refresh);
    }

    public ReadOnlyBooleanProperty busy() {
        return busy;
    }

    /** Like {@link #busy}, but followers do not count. */
    public ReadOnlyBooleanProperty working() {
        return working;
    }

    /** The runs that wait or go on, followers apart. */
    public int size() {
        return waiting.size() + started.size() - followers();
    }

    public int followers() {
        return (int) started.keySet().stream().filter(TrackedRun::follows).count();
    }

    /** @return the run, or the one that its export already has under way */
    public TrackedRun submit(TrackedRun run, Work work) {
        return board.active(run.ref(), run.follows()).orElseGet(() -> {
            if (run.follows()) {
                board.add(run);
                start(run, work, () -> {});
            } else {
                waiting.add(run);
                board.add(run);
                lanes.execute(() -> background.await(ended -> {
                    if (waiting.remove(run)) {
                        start(run, work, ended);
                    } else {
                        ended.run();
                    }
                }));
            }
            count();
            return run;
        });
    }

    public void stop(TrackedRun run) {
        Started running = started.get(run);
        if (running != null) {
            board.update(run, run.status().get().with(RunState.STOPPING));
            running.interrupt().run();
        } else if (waiting.remove(run)) {
            board.update(run, run.status().get().with(RunState.STOPPED));
            count();
        }
    }

    public void stopAll() {
        stopAll(ref -> true);
    }

    public void stopAll(Predicate<ExportRef> exports) {
        board.together(() -> Stream.concat(waiting.stream(), started.keySet().stream())
                .filter(run -> exports.test(run.ref()))
                .toList()
                .forEach(this::stop));
    }

    private void count() {
        working.set(size() > 0);
        busy.set(size() + followers() > 0);
    }

    private void start(TrackedRun run, Work work, Runnable ended) {
        ProgressTracker tracker = new ProgressTracker();
        Consumer<RunStatus> end = status -> {
            started.remove(run);
            board.update(run, status.with(tracker.snapshot()));
            ended.run();
            count();
        };
        Runnable interrupt = background.start(
                () -> perform(run, work, tracker),
                end,
                problem -> end.accept(new RunStatus(RunState.FAILED, null, null, null, problem)));
        started.put(run, new Started(tracker, interrupt));
        board.update(run, RunStatus.QUEUED.with(RunState.RUNNING).with(tracker.snapshot()));
    }

    private static RunStatus perform(TrackedRun run, Work work, ProgressTracker tracker) {
        try {
            return work.perform(tracker);
        } catch (TidemarkException e) {
            RunStatus failed = RunStatus.of(Operations.failed(run.export(), e));
            return tracker.compared().map(failed::with).orElse(failed);
        }
    }

    private void refresh() {
        Map.copyOf(started)
                .forEach((run, running) -> board.update(
                        run, run.status().get().with(running.tracker().snapshot())));
    }
}
