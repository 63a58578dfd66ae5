package dev.tidemark.desktop.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.RunOptions;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.desktop.DeskTest;
import dev.tidemark.desktop.task.Problem;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.history.RunRecord;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RunQueueTest extends DeskTest {
    private final RunBoard board = new RunBoard();
    private final ExecutorService oneLane = Executors.newSingleThreadExecutor();
    private final RunQueue queue = new RunQueue(board, oneLane, loop.background());
    private final Semaphore finish = new Semaphore(0);
    private final List<String> begun = new CopyOnWriteArrayList<>();

    @AfterEach
    void endLane() {
        oneLane.shutdown();
    }

    @Test
    void startsInOrderAndNoMoreThanAllowed() {
        List<TrackedRun> runs = Stream.of("a", "b", "c").map(this::submit).toList();
        loop.until(() -> !begun.isEmpty());

        assertThat(runs)
                .extracting(TrackedRun::state)
                .containsExactly(RunState.RUNNING, RunState.QUEUED, RunState.QUEUED);
        finish.release(3);
        loop.until(() -> !queue.busy().get());
        assertThat(begun).containsExactly("a", "b", "c");
    }

    @Test
    void anExportIsQueuedOnce() {
        assertThat(submit("a")).isSameAs(submit("a"));
        assertThat(queue.size()).isOne();
    }

    @Test
    void stoppingAllNeverStartsWhatWasWaiting() {
        List<TrackedRun> runs = Stream.of("a", "b", "c").map(this::submit).toList();
        queue.stopAll();
        loop.until(() -> !queue.busy().get());
        assertThat(runs).extracting(TrackedRun::state).containsOnly(RunState.STOPPED);
        assertThat(begun).doesNotContain("c");
    }

    @Test
    void aFailureFreesItsPlace() {
        TrackedRun broken = queue.submit(run("broken"), events -> {
            throw TidemarkException.needsFix("No such index.", "Correct its name.");
        });
        TrackedRun next = submit("next");
        loop.until(() -> next.state() == RunState.RUNNING);
        assertThat(broken.status().get().problem())
                .isEqualTo(new Problem("No such index.", "Correct its name.", false));
    }

    @Test
    void aFollowerTakesNoPlaceAndLetsItsExportRun() {
        TrackedRun follower = submit(
                new TrackedRun(ExportRef.of(Path.of("a.yaml")), RunRecord.Kind.FOLLOW, RunOptions.DEFAULT, true));
        assertThat(queue.working().get()).isFalse();

        List<TrackedRun> runs = List.of(follower, submit("a"), submit("b"));
        loop.until(() -> begun.size() == 2);
        assertThat(runs)
                .extracting(TrackedRun::state)
                .containsExactly(RunState.RUNNING, RunState.RUNNING, RunState.QUEUED);
    }

    private TrackedRun submit(String name) {
        return submit(run(name));
    }

    private TrackedRun submit(TrackedRun run) {
        return queue.submit(run, events -> {
            begun.add(run.export());
            try {
                finish.acquire();
            } catch (InterruptedException e) {
                throw TidemarkException.stopped();
            }
            return RunStatus.QUEUED.with(RunState.SUCCEEDED);
        });
    }

    private static TrackedRun run(String name) {
        return new TrackedRun(ExportRef.of(Path.of(name + ".yaml")), RunRecord.Kind.RUN, RunOptions.DEFAULT, true);
    }
}
