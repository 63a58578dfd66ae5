package dev.tidemark.internal.follow;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Monitor;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.spi.source.FeedPosition;
import dev.tidemark.internal.spi.source.Notice;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The notices that wait to be delivered. Once it is full the listener waits, and the source keeps the rest. */
final class Backlog implements AutoCloseable {
    /** What a notice takes besides its encoded document. */
    private static final int OVERHEAD = 200;

    private static final int OVERHEAD_IF_GONE = 600;

    private final BacklogBudget budget;
    private final Monitor monitor = new Monitor();
    private final Monitor.Guard hasRoom = monitor.newGuard(() -> !isFull());
    private final Monitor.Guard urgent = monitor.newGuard(() -> isFull() || this.failure != null);
    private final Monitor.Guard ready = monitor.newGuard(() -> isFull() || this.failure != null || this.covered > 0);
    private final List<Notice> waiting = new ArrayList<>();
    private long bytes;

    /** Of the budget, for the notices that wait. */
    private long borrowed;

    /** The same for those that were taken last, which are held until they have been delivered. */
    private long handedOn;

    /** The listener has reached a consistent point, and has not failed since. */
    private boolean listening;

    private FeedPosition taken;
    private FeedPosition complete;

    /** How many of the waiting notices came before the last consistent point. */
    private int covered;

    private boolean reached;
    private boolean unverified;

    /** Notices have come since the last consistent point. */
    private boolean unsettled;

    private boolean cutShort;
    private @Nullable Throwable failure;

    Backlog(FeedPosition from, BacklogBudget budget) {
        this.budget = budget;
        taken = from;
        complete = from;
    }

    void add(Notice notice) {
        try {
            monitor.enterWhen(hasRoom);
        } catch (InterruptedException e) {
            throw stopped();
        }
        try {
            if (notice instanceof Notice.Complete point) {
                complete = point.until();
                covered = waiting.size();
                reached = true;
                listening = true;
                unverified |= point.unverified() || cutShort;
                unsettled = false;
                cutShort = false;
            } else {
                waiting.add(notice);
                bytes += weight(notice);
                while (isFull() && budget.lend(borrowed)) {
                    borrowed += budget.share();
                }
                unsettled = true;
            }
        } finally {
            monitor.leave();
        }
    }

    /**
     * Where a new listener goes on from, as all before it is here or was taken. It cannot know what the one before it
     * told after that, and whether those documents have gone again, so its first consistent point is then unverified.
     */
    FeedPosition resume() {
        monitor.enter();
        try {
            cutShort = unsettled;
            return complete;
        } finally {
            monitor.leave();
        }
    }

    void interrupted() {
        monitor.enter();
        try {
            listening = false;
        } finally {
            monitor.leave();
        }
    }

    boolean isListening() {
        monitor.enter();
        try {
            return listening;
        } finally {
            monitor.leave();
        }
    }

    /** The time of the first change that waits. */
    Optional<Instant> oldest() {
        monitor.enter();
        try {
            return waiting.stream()
                    .flatMap(notice -> ChangeSet.time(notice).stream())
                    .findFirst();
        } finally {
            monitor.leave();
        }
    }

    /** @return whether {@link #take} would now return without gathering */
    boolean awaitFull(Duration patience) {
        monitor.enter();
        try {
            giveBack();
            return monitor.waitFor(urgent, patience);
        } catch (InterruptedException e) {
            throw stopped();
        } finally {
            monitor.leave();
        }
    }

    /** Makes {@link #take} throw what ended another thread's work. */
    void fail(Throwable cause) {
        monitor.enter();
        try {
            failure = cause;
        } finally {
            monitor.leave();
        }
    }

    /**
     * What came before the last consistent point, which may be nothing; or everything, if the backlog has filled
     * without one.
     *
     * @param gather how long to wait in any case, unless the backlog fills
     * @param patience how long to wait after that for a change, and for the consistent point that follows it
     */
    ChangeSet take(Duration gather, Duration patience) {
        monitor.enter();
        try {
            giveBack();
            boolean unused = monitor.waitFor(urgent, gather) || monitor.waitFor(ready, patience);
            if (failure != null) {
                Throwables.throwIfUnchecked(failure);
                throw new IllegalStateException(failure);
            }
            List<Notice> front = waiting.subList(0, reached || !isFull() ? covered : waiting.size());
            ChangeSet batch = new ChangeSet(List.copyOf(front), taken, complete, reached, unverified);
            bytes -= front.stream().mapToLong(Backlog::weight).sum();
            front.clear();
            handedOn = borrowed - Math.min(borrowed, bytes / budget.share() * budget.share());
            borrowed -= handedOn;
            taken = complete;
            covered = 0;
            reached = false;
            unverified = false;
            return batch;
        } catch (InterruptedException e) {
            throw stopped();
        } finally {
            monitor.leave();
        }
    }

    @Override
    public void close() {
        monitor.enter();
        try {
            giveBack();
            budget.takeBack(borrowed);
            borrowed = 0;
        } finally {
            monitor.leave();
        }
    }

    private void giveBack() {
        budget.takeBack(handedOn);
        handedOn = 0;
    }

    private boolean isFull() {
        return bytes >= budget.share() + borrowed;
    }

    private static long weight(Notice notice) {
        return notice instanceof Notice.Written written ? OVERHEAD + written.bytes() : OVERHEAD_IF_GONE;
    }

    private static TidemarkException stopped() {
        Thread.currentThread().interrupt();
        return TidemarkException.stopped();
    }
}
