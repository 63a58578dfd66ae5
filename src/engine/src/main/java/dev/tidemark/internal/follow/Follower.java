package dev.tidemark.internal.follow;

import dev.tidemark.api.Remedy;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.api.Watermark;
import dev.tidemark.internal.export.Run;
import dev.tidemark.internal.export.Session;
import dev.tidemark.internal.export.Verifier;
import dev.tidemark.internal.export.plan.Goal;
import dev.tidemark.internal.export.plan.PlanCode;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.home.HomeLock;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.spi.source.ChangeFeed;
import dev.tidemark.internal.spi.source.FeedPosition;
import dev.tidemark.internal.support.Events;
import java.time.Duration;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows one export until it is stopped. Its summary can be had at any time, from any thread. */
public final class Follower {
    private static final Duration BRISK = Duration.ofSeconds(5);

    private final String id;
    private final String export;
    private final Home home;
    private final Events events;
    private final Meter meter;
    private final long started = System.nanoTime();
    private volatile boolean tookOver;
    private volatile @Nullable Watermark watermark;

    public Follower(String id, String export, Home home, Events events) {
        this.id = id;
        this.export = export;
        this.home = home;
        this.events = events;
        meter = new Meter(events);
    }

    /** Ends only by throwing: when it is interrupted, another follower takes over, or someone has to fix something. */
    public void follow(Session session) {
        ChangeFeed feed = feed(session);
        warnOfPace(session);
        Flusher flusher = new Flusher(session);
        RetryLoop retryLoop = RetryLoop.of(session).atStart();
        tookOver = flusher.position().isPresent();
        while (true) {
            FeedPosition from = retryLoop.call(() -> takeOver(session, feed, flusher));
            try {
                new Relay(session, feed, flusher, home, meter, from).run(retryLoop.call(feed::now));
            } catch (StartOverException e) {
                events.warn(FollowCode.STARTED_OVER.warning(String.valueOf(e.getMessage())));
                retryLoop = RetryLoop.of(session).forRuns();
            }
        }
    }

    /** @param failure what {@link #follow} threw */
    public RunSummary summary(@Nullable TidemarkException failure) {
        TidemarkException cause = failure != null ? failure : TidemarkException.stopped();
        boolean stopped = cause.kind() == TidemarkException.Kind.STOPPED;
        return new RunSummary(
                export,
                id,
                stopped ? RunSummary.Status.STOPPED : RunSummary.Status.FAILED,
                tookOver,
                meter.read(),
                meter.published(),
                0,
                0,
                watermark,
                Duration.ofNanos(System.nanoTime() - started),
                events.warningDetails(),
                RunSummary.Failure.of(
                        stopped ? cause.reworded(cause.problem(), "Follow again to go on from here.") : cause),
                null);
    }

    private ChangeFeed feed(Session session) {
        ChangeFeed feed = session.source()
                .changes()
                .orElseThrow(() -> FollowCode.CANNOT_FOLLOW.needsFix(
                        "Only Firestore can be followed; the source of " + export + " does not tell of its changes.",
                        "Give the export a schedule instead, such as schedule: {run: every 5m}."));
        if (!session.export().canBeFollowed()) {
            throw FollowCode.CANNOT_FOLLOW
                    .needsFix(
                            "A table in mode replace holds one full scan, so it cannot be followed.",
                            "Set destination.mode to merge, which also keeps one row for each document.")
                    .offering(Remedy.set("destination.mode", "merge"));
        }
        return feed;
    }

    private void warnOfPace(Session session) {
        if (session.table().warehouse().bills() && session.export().flush().compareTo(BRISK) < 0) {
            events.warn(
                    PlanCode.COSTLY_FLUSHES.warning(
                            "With flush under " + BRISK.toSeconds()
                                    + "s, a source that keeps changing can use most of the project's daily BigQuery jobs, and every flush is billed. The preview gives the daily cost."));
        }
    }

    /** Returns the position to listen from. */
    private FeedPosition takeOver(Session session, ChangeFeed feed, Flusher flusher) {
        FeedPosition position = flusher.position().orElseGet(() -> catchUp(session, feed));
        try {
            return flusher.claim(position);
        } catch (StartOverException e) {
            // The source is empty, so there is no table to keep a position for. The first change leads here again.
            return position;
        }
    }

    /** Makes an ordinary run, and returns a position before its reads. */
    private FeedPosition catchUp(Session session, ChangeFeed feed) {
        Destination destination = session.export().destination();
        try {
            return HomeLock.holding(
                    home, destination.identity(), destination.label(), () -> runUntilCurrent(session, feed));
        } catch (TidemarkException e) {
            boolean takesARun = Stream.of(Remedy.Action.ALLOW_DELETES, Remedy.Action.RESTART, Remedy.Action.RELOAD)
                    .anyMatch(e::offers);
            throw takesARun ? e.reworded(e.problem(), e.remedy() + " That takes a run; follow again afterwards.") : e;
        }
    }

    private FeedPosition runUntilCurrent(Session session, ChangeFeed feed) {
        boolean byCursor = session.export().cursor() != null;
        boolean filled = session.table().read().filledBy() != null;
        if (byCursor && filled) {
            events.warn(FollowCode.CHANGES_MISSED.warning(
                    "Following begins now. Earlier edits that did not move the cursor are found by the audit of later runs, or by a repair.",
                    Remedy.REPAIR));
        }
        FeedPosition before = feed.present();
        // A run that resumes publishes what was read before that position, so more has to be read.
        while (run(session.renewed(events)).resumed()) {
            before = feed.present();
            if (byCursor && !filled) {
                // The cursor would miss the edits since the interrupted scan that left the cursor alone.
                VerifySummary repair = Verifier.once(session.renewed(events), new Goal.Repair(false));
                meter.add(repair.documents(), repair.repaired());
                break;
            }
        }
        return before;
    }

    private RunSummary run(Session session) {
        long readBefore = events.documentsRead();
        Run run = new Run(session.id(), export, RunOptions.DEFAULT, events);
        run.perform(session, null);
        RunSummary summary = run.summary(null);
        meter.add(summary.read() - readBefore, summary.published());
        watermark = summary.watermark();
        return summary;
    }
}
