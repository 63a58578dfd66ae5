package dev.tidemark.internal.service;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.tidemark.api.TidemarkException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;

/** The tasks that have been started and have not been taken note of as ended. For use by one thread. */
final class RunningTasks implements AutoCloseable {
    /** Hundreds of members end within seconds, and each would cause a look at all the others. */
    private static final Duration GATHERING = Duration.ofMillis(200);

    private static final int MANY = 8;
    private static final Duration STOPPING = Duration.ofSeconds(10);

    record Ended(Task task, Instant started, Scheduler.Outcome outcome) {}

    private record Started(Instant at, Future<?> work) {}

    private final Executor executor;
    private final Map<String, Started> started = new HashMap<>();
    private final BlockingQueue<Ended> ended = new LinkedBlockingQueue<>();

    /** Each task holds the read lock while it works, so the write lock tells when none does. */
    private final ReadWriteLock working = new ReentrantReadWriteLock();

    RunningTasks(Executor executor) {
        this.executor = executor;
    }

    Set<String> exports() {
        return started.keySet();
    }

    boolean anyStartedAfter(Instant time) {
        return started.values().stream().anyMatch(task -> task.at.isAfter(time));
    }

    void start(Task task, Instant now, Supplier<Scheduler.Outcome> work) {
        FutureTask<Boolean> future = new FutureTask<>(() -> {
            Scheduler.Outcome outcome = Scheduler.Outcome.RETRYABLE;
            working.readLock().lockInterruptibly();
            try {
                outcome = work.get();
                return true;
            } finally {
                ended.add(new Ended(task, now, outcome));
                working.readLock().unlock();
            }
        });
        started.put(task.export(), new Started(now, future));
        executor.execute(future);
    }

    /** Returns early if something ends. */
    List<Ended> await(Duration longest) {
        try {
            Ended first = ended.poll(longest.toMillis(), TimeUnit.MILLISECONDS);
            if (first != null) {
                ended.add(first);
                Thread.sleep(started.size() > MANY ? GATHERING.toMillis() : 0);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw TidemarkException.stopped();
        }
        return takeEnded();
    }

    List<Ended> takeEnded() {
        List<Ended> all = new ArrayList<>();
        ended.drainTo(all);
        all.forEach(end -> started.remove(end.task.export()));
        return all;
    }

    /** Stops them all, and waits for that. */
    @Override
    public void close() {
        started.values().forEach(task -> task.work.cancel(true));
        if (Uninterruptibles.tryLockUninterruptibly(working.writeLock(), STOPPING)) {
            working.writeLock().unlock();
        }
    }
}
