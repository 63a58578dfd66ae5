package dev.tidemark.internal.status;

import dev.tidemark.api.Cost;
import dev.tidemark.internal.settings.Schedule;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the services have billed lately, by the jobs' own statistics and the count of reads.
 *
 * @param byRuns of {@code runs} runs, the last of which ended {@code span} after the first
 * @param byFollower in the time {@code followed}
 * @param repair of the last repair
 */
public record Usage(
        Cost byRuns,
        long runs,
        Duration span,
        @Nullable Instant lastRun,
        Cost byFollower,
        Duration followed,
        Cost repair) {
    static final Cost NOTHING = new Cost(0, 0, 0);
    static final Usage NONE = new Usage(NOTHING, 0, Duration.ZERO, null, NOTHING, Duration.ZERO, NOTHING);

    private static final Duration MONTH = Duration.ofDays(30);

    /** Whenever the sums cover this much time they are halved, so that older days fade. */
    private static final Duration MEMORY = Duration.ofDays(14);

    /** The least time that tells a rate, since audits spend a daily budget early, and folds come only now and then. */
    private static final Duration ENOUGH = Duration.ofDays(1);

    Usage ran(Cost billed, Instant at) {
        long half = span.compareTo(MEMORY) > 0 && runs > 1 ? runs / 2 : runs;
        double share = runs == 0 ? 1 : (double) half / (double) runs;
        Duration gap =
                lastRun == null ? Duration.ZERO : Duration.between(lastRun, at).abs();
        return new Usage(
                sum(times(byRuns, share), billed),
                half + 1,
                Duration.ofMillis(Math.round((double) span.toMillis() * share)).plus(gap),
                at,
                byFollower,
                followed,
                repair);
    }

    Usage followed(Cost billed, Duration time) {
        int parts = followed.compareTo(MEMORY) > 0 ? 2 : 1;
        return new Usage(
                byRuns,
                runs,
                span,
                lastRun,
                sum(times(byFollower, 1.0 / parts), billed),
                followed.dividedBy(parts).plus(time),
                repair);
    }

    Usage repaired(Cost billed) {
        return new Usage(byRuns, runs, span, lastRun, byFollower, followed, billed);
    }

    /** @param isFollowed whether a follower is at work, be there a schedule for it or not */
    @Nullable
    Cost monthly(@Nullable Schedule schedule, boolean isFollowed) {
        Cost routine;
        if (isFollowed || (schedule != null && schedule.follow())) {
            routine = followed.compareTo(ENOUGH) < 0 ? null : perMonth(byFollower, followed);
        } else {
            // So many runs have one gap fewer between them.
            routine = runs < 2 || span.compareTo(ENOUGH) < 0
                    ? null
                    : perMonth(byRuns, span.multipliedBy(runs).dividedBy(runs - 1));
        }
        return routine == null || schedule == null || schedule.repair() == null
                ? routine
                : sum(routine, perMonth(repair, schedule.repair().meanInterval()));
    }

    static Cost sum(Cost one, Cost other) {
        return new Cost(
                one.sourceReads() + other.sourceReads(),
                one.bytesBilled() + other.bytesBilled(),
                one.dollars() + other.dollars());
    }

    static Cost times(Cost cost, double factor) {
        return new Cost(
                Math.round((double) cost.sourceReads() * factor),
                Math.round((double) cost.bytesBilled() * factor),
                cost.dollars() * factor);
    }

    private static Cost perMonth(Cost cost, Duration time) {
        return times(cost, (double) MONTH.toMillis() / (double) time.toMillis());
    }
}
