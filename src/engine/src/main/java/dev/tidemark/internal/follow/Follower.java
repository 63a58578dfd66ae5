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
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.home.HomeLock;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.spi.source.ChangeFeed;
import dev.tidemark.internal.spi.source.FeedPosition;
import dev.tidemark.internal.support.Backoff;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.table.Baseline;
import java.time.Duration;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows one export until it is stopped. Its summary can be had at any time, from any thread. */
public final class Follower {

    private final String id;
    private final String export;
    private final Home home;
    private final Events events;
    private final Meter meter;
    private final Pace pace;
    private final long started = System.nanoTime();
    private volatile boolean tookOver;
    private volatile @Nullable Watermark watermark;

    public Follower(String id, String export, Home home, Backoff backoff, Events events) {
        pace = new Pace(backoff);
        this.id = id;
        this.export = export;
        this.home = home;
        this.events = events;
        meter = new Meter(events);
    }

    /** Ends only by throwing: when it is interrupted, another follower takes over, or someone has to fix something. */
    public void follow(Session session) {
        ChangeFeed feed = feed(session);
        Flusher flusher = new Flusher(session);
        RetryLoop retryLoop = RetryLoop.of(session).atStart();
        tookOver = flusher.position().isPresent();
        while (true) {
            Start start = retryLoop.call(() -> takeOver(session, feed, flusher));
            try {
                new Relay(session, feed, flusher, home, meter, start.route, pace, start.position)
                        .run(retryLoop.call(feed::now));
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
                        "Only a Firestore collection whose id is known can be followed; the source of " + export
                                + " does not tell of its changes.",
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

    private record Start(Route route, FeedPosition position) {}

    private Start takeOver(Session session, ChangeFeed feed, Flusher flusher) {
        FeedPosition position = flusher.position().orElseGet(() -> catchUp(session, feed));
        try {
            Baseline found = flusher.filled().orElseThrow(flusher::emptied);
            Route route = Route.of(session.table(), found.state());
            new FollowWarnings(session, found, route).give();
            return new Start(route, flusher.claim(position));
        } catch (StartOverException e) {
            if (flusher.filled().isPresent()) {
                throw FollowCode.FLUSH_OVERTAKEN.failure(
                        TidemarkException.Kind.SUPERSEDED, String.valueOf(e.getMessage()), "Follow again.", e);
            }
            // The source is empty, so there is no table to keep a position for. The first change leads here again.
            return new Start(Route.ofEmptyTable(session.export()), position);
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
