package dev.tidemark.internal.follow;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Futures;
import dev.tidemark.internal.export.Session;
import dev.tidemark.internal.schema.Findings;
import dev.tidemark.internal.support.Workers;
import dev.tidemark.internal.table.tail.TailFolder;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Folds a follower's tails, counts and prunes, on a thread beside the one that appends. The appending thread takes the
 * decisions between two batches, and never waits for the work: the next tail is started first, appends move over to it,
 * and then the old one is folded. It is dropped a little later.
 */
final class FoldSchedule implements AutoCloseable {
    /** @param after the tail that was current when this one was asked for */
    private record Successor(OpenTail after, OpenTail tail) {}

    private final Session session;
    private final Flusher flusher;
    private final Repairs repairs;
    private final TailStarter starter;
    private final Duration flush;
    private final Pace pace;
    private final RetryLoop retryLoop;
    private final Workers worker = new Workers("fold", 1);

    private Future<Optional<Successor>> work = CompletableFuture.completedFuture(Optional.empty());

    /** Runs from the oldest change that no fold has taken. */
    private final Stopwatch unfolded = Stopwatch.createUnstarted();

    private final Stopwatch sinceCount = Stopwatch.createUnstarted();

    /** The first is shorter by chance, so that followers which started together do not fold together. */
    private Duration interval;

    /** The tail that was current at the last fold. Only the worker uses this and the next. */
    private String foldedUpTo = "";

    /** Runs from the last fold that left a tail to be dropped. */
    private final Stopwatch sinceRetired = Stopwatch.createUnstarted();

    FoldSchedule(Session session, Flusher flusher, Repairs repairs, TailStarter starter, Duration flush, Pace pace) {
        this.session = session;
        this.flusher = flusher;
        this.repairs = repairs;
        this.starter = starter;
        this.flush = flush;
        this.pace = pace;
        retryLoop = RetryLoop.of(session);
        interval =
                flush.multipliedBy(ThreadLocalRandom.current().nextInt(50, 101)).dividedBy(100);
    }

    void noteChange() {
        if (!unfolded.isRunning()) {
            unfolded.start();
        }
    }

    /**
     * Starts what is due, unless something is under way, and throws what that has ended with.
     *
     * @return the tail to append to from now on
     */
    OpenTail tend(OpenTail current, @Nullable Runnable count, Runnable prune) {
        if (!work.isDone()) {
            return current;
        }
        Successor successor = Workers.await(work).orElse(null);
        work = CompletableFuture.completedFuture(Optional.empty());
        if (successor != null && successor.after.equals(current)) {
            current.close();
            fold(successor.tail, count, prune);
            return successor.tail;
        } else if (successor != null) {
            // New columns have overtaken it. It is listed and empty, and goes with a later fold.
            successor.tail.close();
        }
        // A count bills for the whole table's keys, so no more than one is made in the time of a fold.
        boolean counts = count != null
                && (!sinceCount.isRunning() || sinceCount.elapsed().compareTo(flush) >= 0);
        if (!counts && unfolded.elapsed().compareTo(interval) < 0) {
            submit(prune);
        } else if (current.hasChanges() && (counts || current.age().compareTo(pace.tailLife()) >= 0)) {
            // Before a count too: it may remove a row from the table, which a folded row in the tail would bring back.
            work = worker.submit(() ->
                    Optional.of(new Successor(current, retryLoop.call(() -> starter.start(Findings.none())))));
        } else {
            fold(current, counts ? count : null, prune);
        }
        return current;
    }

    @Override
    public void close() {
        worker.close();
        try {
            if (work.isDone()) {
                requireNonNull(Futures.getDone(work)).ifPresent(successor -> successor.tail.close());
            }
        } catch (ExecutionException e) {
            // It was stopped or failed, and has closed its tail itself.
        }
    }

    private void fold(OpenTail current, @Nullable Runnable count, Runnable prune) {
        String name = current.name();
        long rows = current.hasChanges() ? current.rows() : 0;
        if (unfolded.isRunning()) {
            interval = flush;
        }
        unfolded.reset();
        if (count != null) {
            sinceCount.reset().start();
        }
        submit(() -> {
            retryLoop.call(() -> {
                repairs.inTurn(() -> new TailFolder(session.table()).foldUpTo(name, rows));
                return flusher.own();
            });
            if (!name.equals(foldedUpTo)) {
                foldedUpTo = name;
                sinceRetired.reset().start();
            }
            if (count != null) {
                count.run();
            }
            // Here too, since another fold is always due where one takes longer than flush.
            prune.run();
        });
    }

    private void submit(Runnable task) {
        work = worker.submit(() -> {
            if (sinceRetired.isRunning() && sinceRetired.elapsed().compareTo(pace.dropDelay()) >= 0) {
                retryLoop.run(new TailFolder(session.table())::sweep);
                sinceRetired.reset();
            }
            task.run();
            return Optional.empty();
        });
    }
}
