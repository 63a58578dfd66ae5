package dev.tidemark.desktop.runs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunOptions;
import dev.tidemark.desktop.model.RunState;
import dev.tidemark.desktop.model.RunStatus;
import dev.tidemark.desktop.model.TrackedRun;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.history.Progress;
import dev.tidemark.workbench.history.ProgressTracker;
import dev.tidemark.workbench.history.RunRecord;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class LineTest {
    @Test
    void onlyAWebAddressBecomesALink() {
        assertThat(RunLine.of(1, job("https://console.example/job"), true).link())
                .isEqualTo("https://console.example/job");
        assertThat(RunLine.of(1, job("file:///etc/passwd"), true).link()).isEmpty();
    }

    @Test
    void aReloadIsNamedAsOne() {
        TrackedRun run = new TrackedRun(
                ExportRef.of(Path.of("orders.yaml")), RunRecord.Kind.RUN, RunOptions.DEFAULT.withReload(true), true);
        assertThat(RunLine.of(run, run.status().get()).name()).isEqualTo("orders (Reload)");
    }

    @Test
    void aRetryShowsOnlyWhileTheRunGoesOn() {
        Progress.Batch batch = new Progress.Batch(
                2,
                "names",
                RunEvent.BatchStage.READING,
                10,
                5,
                50,
                null,
                new RunEvent.Retrying(2, "The server is busy.", 3, Duration.ZERO));
        assertThat(RunLine.of(batch, true))
                .extracting(RunLine::stage, RunLine::detail)
                .containsExactly("Retrying", "Attempt 3 failed: The server is busy.");
        assertThat(RunLine.of(batch, false))
                .extracting(RunLine::stage, RunLine::detail)
                .containsExactly("Waiting", "names");
    }

    @Test
    void aFollowerShowsItsLagAndRateBesideAWarningButNotDuringARetry() {
        TrackedRun run =
                new TrackedRun(ExportRef.of(Path.of("orders.yaml")), RunRecord.Kind.FOLLOW, RunOptions.DEFAULT, true);
        ProgressTracker tracker = new ProgressTracker();
        Supplier<RunStatus> status = () -> new RunStatus(RunState.RUNNING, tracker.snapshot(), null, null, null);
        tracker.accept(new RunEvent.StageChanged(RunEvent.Stage.FOLLOWING));
        tracker.accept(new RunEvent.Following(1_200, 900, Duration.ofMillis(2_540), 0.02));
        tracker.accept(new RunEvent.Warned("A repair was needed."));

        assertThat(RunLine.of(run, status.get()))
                .extracting(RunLine::stage, RunLine::rows, RunLine::rate, RunLine::detail)
                .containsExactly("Following", "900", "0.1/s", "Lag 2.5 s · 1,200 changes heard");
        assertThat(Outcome.of(run, status.get()).advice()).isEqualTo("A repair was needed.");

        tracker.accept(new RunEvent.Retrying(null, "The connection broke.", 2, Duration.ZERO));
        assertThat(RunLine.of(run, status.get()))
                .extracting(RunLine::stage, RunLine::detail)
                .containsExactly("Waiting", "Waiting for the server. Attempt 2 failed: The connection broke.");
    }

    private static RunEvent.JobChanged job(String link) {
        return new RunEvent.JobChanged("job", RunEvent.JobState.RUNNING, List.of(), 0, 0, link);
    }
}
