package dev.tidemark.internal.follow;

import dev.tidemark.api.Remedy;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.internal.export.Session;
import dev.tidemark.internal.export.Verifier;
import dev.tidemark.internal.export.plan.Goal;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.home.HomeLock;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.spi.source.FeedPosition;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.support.Retries;
import dev.tidemark.internal.support.Words;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes up for what the listener missed, while it listens on. The saved position stays before the gap until a repair has
 * closed it, so whoever takes over finds the same gap.
 */
final class Repairs {
    /** The rest after an attempt, for each document that it read. It holds repairs to 200 reads a second. */
    private static final Duration REST = Duration.ofMillis(5);

    private final Session session;
    private final Home home;
    private final Meter meter;
    private final Semaphore wanted = new Semaphore(0);
    private final ReentrantLock publishing = new ReentrantLock(true);
    private @Nullable FeedPosition owedSince;
    private @Nullable FeedPosition repairingSince;
    private long unrested;

    Repairs(Session session, Home home, Meter meter) {
        this.session = session;
        this.home = home;
        this.meter = meter;
    }

    /** Called once every change from before the gap has been delivered, since a repair can only end rows that it sees. */
    synchronized void owe(FeedPosition since) {
        if (owedSince == null) {
            owedSince = since;
            wanted.release();
        }
    }

    /** Where the earliest gap begins that no repair has closed yet. */
    synchronized Optional<FeedPosition> gap() {
        return Optional.ofNullable(repairingSince != null ? repairingSince : owedSince);
    }

    /** Publishes while no repair does, since BigQuery cancels one of two transactions on the state. */
    <T> T inTurn(Supplier<T> publish) {
        try {
            publishing.lockInterruptibly();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw TidemarkException.stopped();
        }
        try {
            return publish.get();
        } finally {
            publishing.unlock();
        }
    }

    void inTurn(Runnable publish) {
        inTurn(() -> {
            publish.run();
            return true;
        });
    }

    /** Ends only by throwing. */
    void serve() {
        while (true) {
            begin();
            VerifySummary summary;
            try (Verifier verifier = new Verifier(new Goal.Repair(false), publishing)) {
                summary = RetryLoop.of(session).forRuns().call(() -> attempt(verifier));
            }
            meter.add(summary.documents(), summary.repaired());
            synchronized (this) {
                repairingSince = null;
            }
            report(session.events(), summary.repaired());
        }
    }

    static void report(Events events, long published) {
        if (published > 0) {
            events.send(new RunEvent.Warned(FollowCode.REPAIRED.warning(
                    "A repair published " + Words.count(published, "change") + " that the listener had missed.")));
        }
    }

    /** A follower's own stages and batches would hide that it is still following. */
    static Session quiet(Session session) {
        return session.renewed(new Events(event -> {
            if (event instanceof RunEvent.Warned warned) {
                session.events().warn(warned.warning());
            } else if (event instanceof RunEvent.ColumnsAdded) {
                session.events().send(event);
            }
        }));
    }

    static TidemarkException explained(TidemarkException failure) {
        if (failure.kind() != TidemarkException.Kind.NEEDS_FIX) {
            return failure;
        }
        TidemarkException explained = failure.reworded(
                "The listener missed changes, and the repair for them failed. " + failure.problem(),
                failure.remedy() + " Then follow again.");
        return failure.offers(Remedy.Action.ALLOW_DELETES) ? explained.offering(Remedy.REPAIR) : explained;
    }

    private void begin() {
        try {
            wanted.acquire();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw TidemarkException.stopped();
        }
        rest();
        synchronized (this) {
            repairingSince = owedSince;
            owedSince = null;
        }
    }

    private VerifySummary attempt(Verifier verifier) {
        rest();
        Session quiet = quiet(session);
        Destination destination = session.export().destination();
        try {
            return HomeLock.holding(home, destination.identity(), destination.label(), () -> verifier.attempt(quiet));
        } catch (TidemarkException e) {
            throw explained(e);
        } finally {
            unrested += quiet.events().documentsRead();
        }
    }

    private void rest() {
        Retries.pause(REST.multipliedBy(unrested));
        unrested = 0;
    }
}
