package dev.tidemark.workbench.history;

import dev.tidemark.api.Cost;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.Warning;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A run at one moment. The history stores it, so the names are a format.
 *
 * @param documents how many the plan expects
 * @param rows read so far, those of resumed batches included
 * @param rate documents a second, over the last few seconds of reading
 * @param left until reading ends; null when that is unknown, or over
 * @param cost null until the run is planned
 * @param retries how many there have been
 * @param retry the latest, until work goes on
 * @param waiting whether a server has stopped answering, so that there is no rate and no time left
 * @param following null until a follower has caught up
 * @param summary null until a run has ended, and for verifications
 */
public record Progress(
        String runId,
        RunEvent.Stage stage,
        boolean resumed,
        long documents,
        long rows,
        long bytes,
        double rate,
        Duration elapsed,
        @Nullable Duration left,
        @Nullable Cost cost,
        List<Batch> batches,
        List<RunEvent.JobChanged> jobs,
        int retries,
        RunEvent.@Nullable Retrying retry,
        boolean waiting,
        List<Warning> warnings,
        RunEvent.@Nullable Following following,
        @Nullable RunSummary summary) {

    /**
     * A batch that has not changed is the same object in the next snapshot of a {@link ProgressTracker}.
     *
     * @param job the latest load job that took it
     */
    public record Batch(
            int number,
            String description,
            RunEvent.BatchStage stage,
            long documents,
            long rows,
            long bytes,
            RunEvent.@Nullable JobChanged job,
            RunEvent.@Nullable Retrying retry) {

        /** From 0 to 1. */
        public double fraction() {
            return stage.compareTo(RunEvent.BatchStage.STAGED) >= 0 ? 1 : share(rows, documents);
        }
    }

    /** The share of the reading that is done, from 0 to 1. */
    public double fraction() {
        return stage.compareTo(RunEvent.Stage.READING) > 0 ? 1 : share(rows, documents);
    }

    private static double share(long part, long whole) {
        return whole <= 0 ? 0 : Math.min(1, (double) part / whole);
    }
}
