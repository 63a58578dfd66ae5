package dev.tidemark.api;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How an export's table stands, as its destination tells.
 *
 * @param reason a sentence that explains any health but {@link Health#OK}
 * @param asOf when this was worked out
 * @param lastCheck when a run or a follower last found the table up to date
 * @param lastChange when a change last reached the table
 * @param verdict the newest, with the counts of source and table
 * @param lag null unless a follower is at work
 * @param staleAt when it turns {@link Health#STALE} without another check; null if it never does
 * @param lastFailure the newest, even if runs have succeeded since
 * @param runs newest first: the latest ones, and behind them some older ones that failed
 * @param monthly what thirty days cost at the recent rate, the first load left out; null until that can be told
 */
public record TableStatus(
        String export,
        Health health,
        @Nullable String reason,
        Instant asOf,
        @Nullable Instant lastCheck,
        @Nullable Instant lastChange,
        @Nullable Verdict verdict,
        @Nullable Duration lag,
        @Nullable Instant staleAt,
        boolean paused,
        @Nullable PastFailure lastFailure,
        List<PastRun> runs,
        @Nullable Cost monthly) {
    public TableStatus {
        runs = List.copyOf(runs);
    }

    public record PastFailure(Instant at, PastRun.Kind kind, RunSummary.Failure failure) {}
}
