package dev.tidemark.internal.follow;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.TidemarkException;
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
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes changes from a position onwards to an outlet. One thread listens, the caller's delivers, and one repairs if need be. */
final class Relay {
    private static final Logger LOG = LoggerFactory.getLogger(Relay.class);

    /** A stop waits about three seconds for the work to end. */
    private static final Duration SAVING_AT_STOP = Duration.ofSeconds(2);

    private final Session session;
    private final ChangeFeed feed;
    private final Meter meter;
    private final RetryLoop retryLoop;
    private final Repairs repairs;
    private final Backlog backlog;
    private final Pruner pruner;
    private final Recounts recounts;
    private final Outlet outlet;
    private final Duration patience;
    private final Stopwatch sinceSaved = Stopwatch.createStarted();

    /** Everything up to here has been delivered, and no gap lies before it. */
    private FeedPosition reached;

    private FeedPosition saved;

    /** The saved position is before a gap. It is moved on once that has closed, even if nothing changes. */
    private boolean heldBack;

    /** The changes up to the last consistent point have been delivered, and none after it. */
    private boolean settled;

    private boolean repairing;

    Relay(
            Session session,
            ChangeFeed feed,
            Flusher flusher,
            Home home,
            Meter meter,
            Route route,
            Pace pace,
            FeedPosition from) {
        this.session = session;
        this.feed = feed;
        this.meter = meter;
        reached = from;
        saved = from;
        retryLoop = RetryLoop.of(session);
        repairs = new Repairs(session, home, meter);
        recounts = new Recounts(session, flusher, repairs, meter);
        pruner = new Pruner(session.table(), session.events());
        backlog = new Backlog(from, BacklogBudget.PROCESS);
        patience = Comparators.min(pace.reports(), route.flush());
        FlushOutlet flushes = new FlushOutlet(flusher, repairs, route.flush(), pace);
        outlet = switch (route.kind()) {
            case FLUSHES -> flushes;
            case TAIL -> new TailOutlet(session, flusher, repairs, route.flush(), pace);
            case CHANGELOG -> new ChangelogOutlet(session, feed, flusher, flushes, pace);
        };
    }

    /** Ends only by throwing. */
    void run(Instant sourceTime) {
        try (outlet;
                backlog;
                Workers workers = new Workers("follow", 2)) {
            retryLoop.run(outlet::open);
            session.events().stage(RunEvent.Stage.FOLLOWING);
            meter.start(sourceTime);
            beside(workers, this::listen);
            try {
                relay(workers);
            } catch (TidemarkException e) {
                if (e.kind() == TidemarkException.Kind.STOPPED) {
                    saveAtStop();
                }
                throw e;
            }
        }
    }

    private void relay(Workers workers) {
        Duration gather = Duration.ZERO;
        while (true) {
            if (gather.compareTo(patience) > 0 && !backlog.awaitFull(patience)) {
                // Changes are being gathered for the next flush, which is as the export asks.
                gather = gather.minus(patience);
                meter.reportWaiting(backlog.oldest());
                continue;
            }
            ChangeSet batch = backlog.take(gather, patience);
            if (batch.notices().isEmpty() && !batch.consistent() && !backlog.isListening()) {
                // Until the source has answered, it is not known that nothing changes.
                gather = Duration.ZERO;
                continue;
            }
            Stopwatch delivering = Stopwatch.createStarted();
            boolean sent = deliver(batch);
            settled = batch.consistent() || (settled && batch.notices().isEmpty());
            Runnable count = settled ? recounts.due(batch.until()).orElse(null) : null;
            retryLoop.run(() -> outlet.tend(count, () -> repairs.inTurn(() -> pruner.pruneIfDue(Instant.now()))));
            if (!repairing && repairs.gap().isPresent()) {
                repairing = true;
                beside(workers, repairs::serve);
            }
            if (sent) {
                Retries.pause(rest(outlet.leastGap(), delivering));
            }
            gather = sent ? rest(outlet.gather(), delivering) : Duration.ZERO;
        }
    }

    private void listen() {
        retryLoop.run(() -> {
            try {
                feed.listen(backlog.resume(), session.export().deletes() != Export.Deletes.IGNORE, backlog::add);
            } finally {
                backlog.interrupted();
            }
        });
    }

    /** @return whether the outlet was given the batch */
    private boolean deliver(ChangeSet batch) {
        batch.missed()
                .forEach(missed -> session.events()
                        .warn(FollowCode.CHANGES_MISSED.warning(missed.reason() + " A repair follows.")));
        boolean missed = !batch.missed().isEmpty();
        recounts.notice(batch);
        // A count hands its gap over to the repairs before it lets go of it, so it is asked first.
        Optional<FeedPosition> gap = Stream.of(
                        recounts.gap(),
                        repairs.gap(),
                        Optional.of(batch.since()).filter(since -> missed))
                .flatMap(Optional::stream)
                .min(Comparator.comparing(FeedPosition::time));
        boolean due = !batch.changes().isEmpty() || missed || batch.unverified() || (heldBack && gap.isEmpty());
        FeedPosition until = gap.orElse(batch.until());
        long rows = due ? retryLoop.call(() -> outlet.deliver(batch, until)) : 0;
        reached = until;
        heldBack = gap.isPresent();
        saveIfDue();
        meter.report(batch, rows);
        if (missed) {
            repairs.owe(batch.since());
        }
        return due;
    }

    private void saveIfDue() {
        if (Objects.requireNonNullElse(outlet.saved(), saved).equals(saved)
                && !reached.equals(saved)
                && sinceSaved.elapsed().compareTo(outlet.savesEvery()) >= 0) {
            retryLoop.run(() -> outlet.save(reached));
        }
        FeedPosition latest = outlet.saved();
        if (latest != null && !latest.equals(saved)) {
            saved = latest;
            sinceSaved.reset().start();
        }
    }

    /** On a thread of its own, since this one is interrupted again and again until it has ended. */
    private void saveAtStop() {
        if (reached.equals(saved)) {
            return;
        }
        FeedPosition position = reached;
        try (Workers saver = new Workers("follow-stop", 1)) {
            Uninterruptibles.getUninterruptibly(
                    saver.submit(() -> {
                        outlet.saveAtStop(position);
                        return true;
                    }),
                    SAVING_AT_STOP);
        } catch (ExecutionException | TimeoutException e) {
            LOG.debug("The position was not saved at the stop, so the next follower goes on from an earlier one", e);
        }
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
