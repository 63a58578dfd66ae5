package dev.tidemark.internal.status;

import static dev.tidemark.internal.status.Logbook.later;

import com.google.common.base.Ascii;
import com.google.common.collect.Comparators;
import dev.tidemark.api.PastRun;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TableStatus.PastFailure;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The recent runs, and whether the last one failed.
 *
 * @param runs newest first
 * @param working when the export was last known to work, if that was after the failure
 * @param succeeded for each kind, the start of the last one that did
 * @param repairBegan when a scheduler that knew of no earlier repair last began one, however that ended
 */
public record Attempts(
        List<PastRun> runs,
        @Nullable PastFailure lastFailure,
        @Nullable Instant working,
        Map<PastRun.Kind, Instant> succeeded,
        @Nullable Instant repairBegan) {
    static final Attempts NONE = new Attempts(List.of(), null, null, Map.of(), null);

    private static final int LATEST = 20;

    /** Kept behind the latest runs, so that Saturday's failure can be seen on Monday. */
    private static final int OLDER_FAILURES = 5;

    private static final Duration FAILURES_KEPT = Duration.ofDays(14);

    /** A description holds 16,384 characters, and JSON may take six for one. */
    private static final int LONGEST_TEXT = 700;

    /** The failure that nothing has worked since. */
    public Optional<PastFailure> failing() {
        return Optional.ofNullable(lastFailure).filter(failure -> working == null || working.isBefore(failure.at()));
    }

    Attempts and(PastRun run, RunSummary.@Nullable Failure failure) {
        List<PastRun> all = listing(run).runs;
        PastRun.Kind kind = run.kind();
        Instant at = run.ended();
        Map<PastRun.Kind, Instant> starts = new HashMap<>(succeeded);
        if (failure == null) {
            starts.put(kind, at.minus(run.elapsed()));
        }
        if (failure != null) {
            return new Attempts(
                    all,
                    new PastFailure(at, kind, worded(failure, failure.problem(), failure.remedy())),
                    null,
                    starts,
                    repairBegan);
        }
        // A verification writes no row, so it does not show that runs work again.
        boolean recovers = kind != PastRun.Kind.VERIFY || (lastFailure != null && lastFailure.kind() == kind);
        Attempts after = new Attempts(all, lastFailure, working, starts, repairBegan);
        return recovers ? after.working(at) : after;
    }

    Attempts listing(PastRun run) {
        return new Attempts(
                kept(Stream.concat(Stream.of(run), runs.stream())), lastFailure, working, succeeded, repairBegan);
    }

    /** Also where the machine that failed has a clock that is ahead. */
    Attempts working(Instant at) {
        return new Attempts(
                runs, lastFailure, later(at, lastFailure == null ? null : lastFailure.at()), succeeded, repairBegan);
    }

    Attempts repairing(Instant at) {
        return new Attempts(runs, lastFailure, working, succeeded, at);
    }

    public Attempts including(Attempts other) {
        Map<PastRun.Kind, Instant> starts = new HashMap<>(succeeded);
        other.succeeded.forEach((kind, start) -> starts.merge(kind, start, Comparators::max));
        return new Attempts(
                kept(Stream.concat(runs.stream(), other.runs.stream())
                        .distinct()
                        .sorted(Comparator.comparing(PastRun::ended).reversed())),
                lastFailure == null
                                || (other.lastFailure != null
                                        && other.lastFailure.at().isAfter(lastFailure.at()))
                        ? other.lastFailure
                        : lastFailure,
                later(working, other.working),
                starts,
                later(repairBegan, other.repairBegan));
    }

    Attempts withoutWords() {
        return lastFailure == null
                ? this
                : new Attempts(
                        runs,
                        new PastFailure(
                                lastFailure.at(),
                                lastFailure.kind(),
                                worded(
                                        lastFailure.failure(),
                                        "Its message was removed when the table was erased from or migrated.",
                                        "")),
                        working,
                        succeeded,
                        repairBegan);
    }

    private static RunSummary.Failure worded(RunSummary.Failure failure, String problem, String remedy) {
        return new RunSummary.Failure(
                failure.kind(),
                failure.code(),
                Ascii.truncate(problem, LONGEST_TEXT, "…"),
                Ascii.truncate(remedy, LONGEST_TEXT, "…"),
                failure.remedies());
    }

    private static List<PastRun> kept(Stream<PastRun> newestFirst) {
        List<PastRun> all = newestFirst.toList();
        return Stream.concat(
                        all.stream().limit(LATEST),
                        all.stream()
                                .skip(LATEST)
                                .filter(run -> run.code() != null)
                                .filter(run -> run.ended()
                                        .plus(FAILURES_KEPT)
                                        .isAfter(all.get(0).ended()))
                                .limit(OLDER_FAILURES))
                .toList();
    }
}
