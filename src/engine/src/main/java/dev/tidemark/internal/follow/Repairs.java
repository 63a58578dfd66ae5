package dev.tidemark.internal.follow;

import dev.tidemark.api.RunEvent;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.internal.export.Session;
import dev.tidemark.internal.export.Verifier;
import dev.tidemark.internal.home.ExportLock;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.support.Retries;
import dev.tidemark.internal.support.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes up for what the listener missed, while it listens on. The saved position stays before the gap until a repair has
 * closed it, so whoever takes over finds the same gap.
 */
final class Repairs {
    /** The rest after a repair, for each document that it read. It holds repairs to 200 billed reads a second. */
    private static final Duration REST = Duration.ofMillis(5);

    private final Session session;
    private final Home home;
    private final Meter meter;
    private final Semaphore wanted = new Semaphore(0);
    private final ReentrantLock publishing = new ReentrantLock(true);
    private @Nullable Instant owedSince;
    private @Nullable Instant repairingSince;

    Repairs(Session session, Home home, Meter meter) {
        this.session = session;
        this.home = home;
        this.meter = meter;
    }

    /** Called once every change from before the gap is in the table, since a repair can only end rows that it sees. */
    synchronized void owe(Instant since) {
        if (owedSince == null) {
            owedSince = since;
            wanted.release();
        }
    }

    /** Where the earliest gap begins that no repair has closed yet. */
    synchronized Optional<Instant> gap() {
        return Optional.ofNullable(repairingSince != null ? repairingSince : owedSince);
    }

    /**
     * Flushes while no repair publishes. BigQuery cancels one of two transactions on the state, and a repair that kept
     * losing to flushes would read the whole source again.
     */
    long inTurn(LongSupplier flush) {
        try {
            publishing.lockInterruptibly();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw TidemarkException.stopped();
        }
        try {
            return flush.getAsLong();
        } finally {
            publishing.unlock();
        }
    }

    /** Ends only by throwing. */
    void serve() {
        while (true) {
            begin();
            VerifySummary summary = RetryLoop.of(session).forRuns().call(this::repair);
            meter.add(summary.documents(), summary.repaired());
            synchronized (this) {
                repairingSince = null;
            }
            if (summary.repaired() > 0) {
                session.events()
                        .send(new RunEvent.Warned("A repair published " + Words.count(summary.repaired(), "change")
                                + " that the listener had missed."));
            }
            Retries.pause(REST.multipliedBy(summary.documents()));
        }
    }

    private void begin() {
        try {
            wanted.acquire();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw TidemarkException.stopped();
        }
        synchronized (this) {
            repairingSince = owedSince;
            owedSince = null;
        }
    }

    private VerifySummary repair() {
        // Its stages and batches would hide that the follower is still following.
        Session quiet = session.renewed(new Events(event -> {
            if (event instanceof RunEvent.Warned warned) {
                session.events().warn(warned.message());
            } else if (event.equals(new RunEvent.StageChanged(RunEvent.Stage.PUBLISHING))) {
                publishing.lock();
            }
        }));
        try {
            return ExportLock.holding(home, session.export().destination(), () -> new Verifier(quiet).repair(false));
        } catch (TidemarkException e) {
            if (e.kind() != TidemarkException.Kind.NEEDS_FIX) {
                throw e;
            }
            throw TidemarkException.needsFix(
                    "The listener missed changes, and the repair for them failed. " + e.problem(),
                    e.remedy().contains("--allow-deletes")
                            ? "If they were really deleted, run verify --repair --allow-deletes, and follow again."
                            : e.remedy(),
                    e);
        } finally {
            while (publishing.isHeldByCurrentThread()) {
                publishing.unlock();
            }
        }
    }
}
