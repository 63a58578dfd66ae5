package dev.tidemark.workbench.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Cost;
import dev.tidemark.api.Preview;
import dev.tidemark.api.RunEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ProgressTrackerTest {
    private Instant now = Instant.EPOCH;
    private final ProgressTracker tracker = new ProgressTracker(() -> now);

    @BeforeEach
    void plan() {
        tracker.accept(new RunEvent.Planned(true, 2000, List.of(batch(1), batch(2)), new Cost(0, 0, 0)));
        tracker.accept(new RunEvent.StageChanged(RunEvent.Stage.READING));
    }

    @Test
    void countsAResumedBatchAsDoneButNotAsSpeed() {
        tracker.accept(new RunEvent.BatchChanged(1, RunEvent.BatchStage.STAGED, 1000, 0));
        read(2, 200);

        assertThat(tracker.snapshot().fraction()).isEqualTo(0.6);
        assertThat(tracker.snapshot().rate()).isEqualTo(100);
        assertThat(tracker.snapshot().left()).hasSeconds(8);
    }

    @Test
    void promisesNoEndInAStall() {
        read(2, 200);
        assertThat(tracker.snapshot().waiting()).isFalse();
        now = now.plusSeconds(6);

        assertThat(tracker.snapshot().rate()).isZero();
        assertThat(tracker.snapshot().left()).isNull();
        assertThat(tracker.snapshot().waiting()).isTrue();
    }

    @Test
    void showsARetryUntilTheBatchGoesOn() {
        read(2, 200);
        RunEvent.Retrying retry = new RunEvent.Retrying(2, "Busy.", 1, Duration.ofSeconds(1));
        tracker.accept(retry);
        assertThat(tracker.snapshot().batches())
                .extracting(Progress.Batch::retry)
                .containsExactly(null, retry);
        now = now.plusSeconds(2);
        assertThat(tracker.snapshot())
                .extracting(Progress::waiting, Progress::rate, Progress::left)
                .containsExactly(true, 0.0, null);

        read(1, 50);

        assertThat(tracker.snapshot().retry()).isNull();
        assertThat(tracker.snapshot().waiting()).isFalse();
        assertThat(tracker.snapshot().rows()).isEqualTo(50);
    }

    private void read(int seconds, long rows) {
        now = now.plusSeconds(seconds);
        tracker.accept(new RunEvent.BatchChanged(2, RunEvent.BatchStage.READING, rows, 0));
    }

    private static Preview.Batch batch(int number) {
        return new Preview.Batch(number, "", 1000, 0, null, null);
    }
}
