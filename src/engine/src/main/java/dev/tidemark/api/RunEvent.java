package dev.tidemark.api;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Progress of a run or a verification. Events reach a listener one at a time, from any thread, between {@link Started}
 * and {@link Finished}. Counts are totals so far, not increments.
 */
public interface RunEvent {
    enum Stage {
        PLANNING,
        READING,
        LOADING,
        COMPARING,
        PUBLISHING,
        CLEANING,
        FOLLOWING
    }

    enum BatchStage {
        WAITING,
        READING,
        STAGED,
        LOADING,
        LOADED
    }

    enum JobState {
        RUNNING,
        LOADED,
        FAILED
    }

    record Started(String export, String runId) implements RunEvent {}

    record StageChanged(Stage stage) implements RunEvent {}

    /** Sent before any batch is read. */
    record Planned(boolean resumed, long documents, List<Preview.Batch> batches, Cost cost) implements RunEvent {}

    /** The counts fall back to zero when a batch is read again. */
    record BatchChanged(int batch, BatchStage stage, long rows, long bytes) implements RunEvent {}

    /** @param link the job's page in the warehouse's console, where it has one */
    record JobChanged(
            String jobId,
            JobState state,
            List<Integer> batches,
            long rows,
            long bytes,
            @Nullable String link) implements RunEvent {}

    /** @param batch the batch that waits, or null when the run as a whole does */
    record Retrying(@Nullable Integer batch, String problem, int attempt, Duration delay) implements RunEvent {}

    /**
     * A follower sends this after each publish, and now and then while nothing changes.
     *
     * @param changes heard since it began to listen
     * @param published those that have reached the table
     * @param lag from the oldest change of the last publish until that was in the table; zero while nothing changes
     * @param rate changes a second
     */
    record Following(long changes, long published, Duration lag, double rate) implements RunEvent {}

    /** A repair has published what it could. These counts hold even if it fails now, as in the SQL under {@code after}. */
    record Compared(VerifySummary summary) implements RunEvent {}

    /** A table that existed has been given these columns. One inside a record is written as {@code address.city}. */
    record ColumnsAdded(List<String> columns) implements RunEvent {}

    record Warned(Warning warning) implements RunEvent {
        public Warned(String message) {
            this(CommonCode.UNSPECIFIED.warning(message));
        }

        public String message() {
            return warning.message();
        }
    }

    record Finished(RunSummary summary) implements RunEvent {}
}
