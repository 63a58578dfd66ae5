package dev.tidemark.api;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A run that has ended, on whatever machine.
 *
 * @param runId empty if it failed before it had one
 * @param differs whether it left the table different from the source
 * @param published changes that reached the table
 * @param code the {@link Code#id()} of its failure
 */
public record PastRun(
        String runId,
        Kind kind,
        RunSummary.Status status,
        boolean differs,
        Instant ended,
        Duration elapsed,
        long published,
        @Nullable String code) {
    public enum Kind {
        RUN,
        VERIFY,
        REPAIR,
        FOLLOW
    }
}
