package dev.tidemark.workbench.history;

import dev.tidemark.api.RunSummary;
import dev.tidemark.api.Verdict;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The run that published last, on whatever machine, as the destination knows it.
 *
 * @param verdict the newest, which may be that of a later run that had nothing to publish
 */
public record LastRun(
        String runId,
        Instant finished,
        long published,
        @Nullable Verdict verdict) {
    /** Whether this is what that run left: by its verdict, since a run that publishes nothing leaves no id. */
    public boolean isOf(@Nullable RunSummary run) {
        if (run == null) {
            return false;
        }
        return (verdict == null || run.verdict() == null)
                ? run.runId().equals(runId)
                : run.verdict().checkedAt().equals(verdict.checkedAt());
    }

    /** When a run last ended, whether or not it had anything to publish. */
    public Instant lastSuccess() {
        return verdict != null && verdict.checkedAt().isAfter(finished) ? verdict.checkedAt() : finished;
    }
}
