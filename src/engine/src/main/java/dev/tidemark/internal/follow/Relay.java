package dev.tidemark.internal.follow;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import dev.tidemark.api.RunEvent;
import dev.tidemark.internal.export.Session;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.spi.source.ChangeFeed;
import dev.tidemark.internal.spi.source.FeedPosition;
import dev.tidemark.internal.support.Retries;
import dev.tidemark.internal.support.Workers;
import dev.tidemark.internal.table.retain.Pruner;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** Passes changes from a position onwards to the table. One thread listens, one repairs, and the caller's flushes. */
final class Relay {
    /** One backlog fills while another is published, so twice this is held at most. */
    private static final long BACKLOG_BYTES = 24 << 20;

    /** Between the starts of two flushes, however fast the backlog fills. BigQuery limits the statements on a table. */
    private static final Duration LEAST_GAP = Duration.ofSeconds(1);

    private final Session session;
    private final ChangeFeed feed;
    private final Flusher flusher;
    private final Meter meter;
    private final RetryLoop retryLoop;
    private final Repairs repairs;
    private final Backlog backlog;
    private final Pruner pruner;
    private final Recounts recounts;

    /** The saved position is before a gap. It is moved on once that has closed, even if nothing changes. */
    private boolean heldBack;

    /** The table has the changes up to the last consistent point, and none after it. */
    private boolean settled;

    Relay(Session session, ChangeFeed feed, Flusher flusher, Home home, Meter meter, FeedPosition from) {
        this.session = session;
        this.feed = feed;
        this.flusher = flusher;
        this.meter = meter;
        retryLoop = RetryLoop.of(session);
        repairs = new Repairs(session, home, meter);
        recounts = new Recounts(session, flusher, repairs, meter);
        pruner = new Pruner(session.table(), session.events());
        backlog = new Backlog(from, BACKLOG_BYTES);
    }

    /** Ends only by throwing. */
    void run(Instant sourceTime) {
        session.events().stage(RunEvent.Stage.FOLLOWING);
        meter.start(sourceTime);
        try (Workers workers = new Workers("follow", 2)) {
            beside(workers, this::listen);
            beside(workers, repairs::serve);
            Duration interval = session.export().flush();
            Duration gather = Duration.ZERO;
            boolean heard = false;
            while (true) {
                ChangeSet batch = backlog.take(gather, interval);
                heard |= batch.consistent() || !batch.notices().isEmpty();
                if (!heard) {
                    // Until the source has answered, it is not known that nothing changes.
                    continue;
                }
                Stopwatch flushing = Stopwatch.createStarted();
                boolean sent = flush(batch);
                repairs.inTurn(() -> {
                    pruner.pruneIfDue(Instant.now());
                    return true;
                });
                if (sent) {
                    Retries.pause(rest(Comparators.min(LEAST_GAP, interval), flushing));
                }
                gather = sent ? rest(interval, flushing) : Duration.ZERO;
            }
        }
    }

    private void listen() {
        retryLoop.call(() -> {
            feed.listen(backlog.resume(), session.export().deletes() != Export.Deletes.IGNORE, backlog::add);
            return true;
        });
    }

    /** @return whether a transaction was sent to the warehouse */
    private boolean flush(ChangeSet batch) {
        batch.missed()
                .forEach(missed -> session.events()
                        .warn(FollowCode.CHANGES_MISSED.warning(missed.reason() + " A repair follows.")));
        boolean missed = !batch.missed().isEmpty();
        recounts.notice(batch);
        Optional<FeedPosition> gap = Stream.of(
                        repairs.gap(),
                        recounts.gap(),
                        Optional.of(batch.since()).filter(since -> missed))
                .flatMap(Optional::stream)
                .min(Comparator.comparing(FeedPosition::time));
        List<Change> changes = batch.changes();
        boolean due = !changes.isEmpty() || missed || batch.unverified() || (heldBack && gap.isEmpty());
        FeedPosition until = gap.orElse(batch.until());
        long rows = due
                ? retryLoop.call(() -> repairs.inTurn(
                        () -> flusher.publish(changes, batch.since().time(), until)))
                : 0;
        heldBack = gap.isPresent();
        meter.report(batch, rows);
        if (missed) {
            repairs.owe(batch.since());
        }
        settled = batch.consistent() || (settled && batch.notices().isEmpty());
        if (settled) {
            recounts.makeIfDue(batch.until());
        }
        return due;
    }

    private void beside(Workers workers, Runnable work) {
        Future<Boolean> unused = workers.submit(() -> {
            try {
                work.run();
            } catch (RuntimeException | Error e) {
                backlog.fail(e);
            }
            return true;
        });
    }

    private static Duration rest(Duration whole, Stopwatch spent) {
        return Comparators.max(Duration.ZERO, whole.minus(spent.elapsed()));
    }
}
