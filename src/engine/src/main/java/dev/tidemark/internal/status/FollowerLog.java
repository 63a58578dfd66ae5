package dev.tidemark.internal.status;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.tidemark.api.Code;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Cost;
import dev.tidemark.api.PastRun;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns a follower's events into entries of the logbook: a beat now and then while it is up to date, and a failure once it
 * has only been retrying for a while. It writes on a thread of its own, so that it never holds the follower up.
 */
public final class FollowerLog implements Consumer<RunEvent> {
    private static final Logger LOG = LoggerFactory.getLogger(FollowerLog.class);

    /** The gaps grow with the follower's age. The longest makes 1,152 updates a day, and BigQuery allows a table 1,500. */
    private static final Duration FIRST_GAP = Duration.ofSeconds(5);

    private static final Duration LONGEST_GAP = Duration.ofSeconds(75);

    /** A follower that is well sends an event every ten seconds, and a write takes some more. */
    private static final Duration SLACK = Duration.ofSeconds(20);

    /** Retries that go on for this long, with no progress between them, are a failure. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private enum FollowerCode implements Code {
        /** A follower has been retrying for minutes, and goes on trying. */
        FOLLOWER_STALLED
    }

    private final Log log;
    private final Supplier<Cost> billed;
    private final InstantSource clock;
    private final Executor writer;

    private String id = "";
    private @Nullable Instant began;
    private @Nullable Totals lastBeat;
    private Instant nextWrite = Instant.MIN;

    /** A follower's first report comes before the source has answered, and so shows nothing. */
    private boolean opening;

    private boolean writing;
    private boolean stalled;
    private @Nullable Streak retries;

    /** A quiet follower asks nothing else of the destination, so only these show that it cannot be reached. */
    private @Nullable Streak failedWrites;

    private record Totals(Instant at, long published, Cost billed) {}

    private record Streak(Instant first, Instant last, String problem) {
        static Streak after(@Nullable Streak earlier, Instant now, String problem) {
            boolean goesOn = earlier != null && now.isBefore(earlier.last.plus(PATIENCE.multipliedBy(5)));
            return new Streak(goesOn ? requireNonNull(earlier).first : now, now, problem);
        }

        boolean isLong(Instant now) {
            return !now.isBefore(first.plus(PATIENCE));
        }
    }

    /** @param billed so far */
    public FollowerLog(Log log, Supplier<Cost> billed, InstantSource clock, Executor writer) {
        this.log = log;
        this.billed = billed;
        this.clock = clock;
        this.writer = writer;
    }

    @Override
    public synchronized void accept(RunEvent event) {
        Instant now = clock.instant();
        boolean due = !writing && !now.isBefore(nextWrite);
        if (event instanceof RunEvent.Started started) {
            id = started.runId();
        } else if (event instanceof RunEvent.StageChanged change && change.stage() == RunEvent.Stage.FOLLOWING) {
            opening = true;
        } else if (event instanceof RunEvent.Following && opening) {
            opening = false;
        } else if (event instanceof RunEvent.Following following) {
            retries = null;
            if (due && failedWrites != null && failedWrites.isLong(now)) {
                stall(failedWrites, now);
            } else if (due || (stalled && !writing && failedWrites == null)) {
                beat(following, now);
            }
        } else if (event instanceof RunEvent.Retrying retry) {
            retries = Streak.after(retries, now, retry.problem());
            if (due && retries.isLong(now)) {
                stall(retries, now);
            }
        } else if (event instanceof RunEvent.BatchChanged batch && batch.rows() > 0) {
            retries = null;
        }
    }

    private void beat(RunEvent.Following following, Instant now) {
        began = began == null ? now : began;
        Duration gap = Comparators.max(
                FIRST_GAP, Comparators.min(Duration.between(began, now).dividedBy(4), LONGEST_GAP));
        Standing.Beat beat = new Standing.Beat(now, following.lag(), gap.plus(SLACK));
        Totals totals = new Totals(now, following.published(), billed.get());
        // What was billed before the first beat is the cost of catching up.
        Totals before = lastBeat != null ? lastBeat : new Totals(now, 0, totals.billed);
        Cost since = Usage.sum(totals.billed, Usage.times(before.billed, -1));
        lastBeat = totals;
        stalled = false;
        write(book -> book.followed(beat, totals.published - before.published, since, before.at), now.plus(gap));
    }

    /** Written again and again, since neither the destination nor the webhook may have been reached. */
    private void stall(Streak streak, Instant now) {
        RunSummary.Failure failure = RunSummary.Failure.of(FollowerCode.FOLLOWER_STALLED.unavailable(
                "The follower has been retrying since " + streak.first.truncatedTo(ChronoUnit.SECONDS) + ". "
                        + streak.problem,
                "It goes on trying, and catches up by itself.",
                null));
        String run = id;
        stalled = true;
        write(
                book -> book.attempts()
                                .failing()
                                .filter(last -> last.failure().code().equals(failure.code()))
                                .isPresent()
                        ? book
                        : book.failed(PastRun.Kind.FOLLOW, run, Duration.between(streak.first, now), failure, now),
                now.plus(LONGEST_GAP));
    }

    private void write(UnaryOperator<Logbook> change, Instant next) {
        writing = true;
        nextWrite = next;
        writer.execute(() -> {
            TidemarkException failure = null;
            try {
                log.amend(change);
            } catch (TidemarkException e) {
                LOG.debug("The follower's logbook was not written", e);
                failure = e;
            } finally {
                written(failure);
            }
        });
    }

    private synchronized void written(@Nullable TidemarkException failure) {
        writing = false;
        // A follower of an empty source may have no dataset or file yet.
        failedWrites = failure == null || failure.is(CommonCode.NOT_FOUND)
                ? null
                : Streak.after(failedWrites, clock.instant(), failure.problem());
    }
}
