package dev.tidemark.workbench.history;

import dev.tidemark.api.DateRange;
import dev.tidemark.api.PastRun;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.Verdict;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.workbench.editing.ExportRef;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One line of the history.
 *
 * @param own whether this process made the run
 * @param updated when it ended, or last reported progress
 * @param rows read so far
 * @param summary of a run that has ended, and of a verification or repair that failed
 * @param verification of a verification or repair that came to its end, or failed only after it had published
 */
public record RunRecord(
        long id,
        String export,
        ExportRef ref,
        Kind kind,
        Options options,
        State state,
        boolean own,
        Instant started,
        Instant updated,
        long rows,
        @Nullable RunSummary summary,
        @Nullable VerifySummary verification) {

    /** What it found of the table. Null if it did not compare the table with the source. */
    public Verdict.@Nullable Outcome outcome() {
        if (verification != null) {
            return verification.consistent() ? Verdict.Outcome.MATCHES : Verdict.Outcome.DIFFERS;
        }
        return summary == null || summary.verdict() == null
                ? null
                : summary.verdict().outcome();
    }

    /** What it takes to go on with a run. A restart is not among that: it is done once the run has begun. */
    public record Options(
            @Nullable String since,
            @Nullable String until,
            @Nullable LocalDate date,
            @Nullable LocalDate lastDate,
            boolean reload,
            boolean stageOnly,
            boolean allowDeletes,
            boolean newHashKey) {
        static Options of(RunOptions options) {
            return new Options(
                    options.since().orElse(null),
                    options.until().orElse(null),
                    options.date().orElse(null),
                    options.dates()
                            .filter(days -> days.length() > 1)
                            .map(DateRange::last)
                            .orElse(null),
                    options.reload(),
                    options.stageOnly(),
                    options.allowDeletes(),
                    options.newHashKey());
        }

        public RunOptions toRunOptions() {
            return RunOptions.DEFAULT
                    .withSince(since)
                    .withUntil(until)
                    .withDates(date == null ? null : new DateRange(date, Objects.requireNonNullElse(lastDate, date)))
                    .withReload(reload)
                    .withStageOnly(stageOnly)
                    .withAllowDeletes(allowDeletes)
                    .withNewHashKey(newHashKey);
        }
    }

    public enum Kind {
        RUN,
        VERIFY,
        REPAIR,
        FOLLOW;

        public PastRun.Kind past() {
            return PastRun.Kind.valueOf(name());
        }
    }

    public enum State {
        RUNNING,
        SUCCEEDED,
        STAGED,
        FAILED,
        STOPPED,
        SUPERSEDED,
        /** The process ended before the run did. */
        INTERRUPTED
    }
}
