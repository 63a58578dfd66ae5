package dev.tidemark.workbench.operations;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Starts the work on many exports in the order given, several at a time. Most of a run is waiting for a service, so there
 * are more lanes than cores. The engine bounds the memory by itself.
 */
public final class SideBySide implements Executor {
    private static final int LANES = 16;

    /** After this, work goes on without a lane, so that first loads and hung servers hold up nothing else. */
    private static final Duration LANE_KEPT = Duration.ofSeconds(30);

    private static final ExecutorService THREADS = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setNameFormat("tidemark-lane-%d")
            .setDaemon(true)
            .build());

    private final Duration laneKept;
    private final Queue<Runnable> waiting = new ArrayDeque<>();
    private int free;

    public SideBySide() {
        this(LANES, LANE_KEPT);
    }

    SideBySide(int lanes, Duration laneKept) {
        this.free = lanes;
        this.laneKept = laneKept;
    }

    /** Returns at once. To stop the work, pass a {@link FutureTask} and cancel that. */
    @Override
    public synchronized void execute(Runnable work) {
        waiting.add(work);
        startNext();
    }

    /**
     * Does the work for each item, and hands over the results on this thread, in the items' order. If this thread is
     * interrupted, so is the work on every item, begun or not, and each result is still handed over.
     *
     * @param work gives its failure as a result
     */
    public <T, R> void each(List<T> items, Function<T, R> work, Consumer<R> results) {
        Stop stop = new Stop();
        List<FutureTask<R>> tasks = items.stream()
                .map(item -> new FutureTask<>(() -> stop.watching(() -> work.apply(item))))
                .toList();
        tasks.forEach(this::execute);
        try {
            for (FutureTask<R> task : tasks) {
                results.accept(await(task, stop));
            }
        } finally {
            if (stop.now()) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static <R> R await(FutureTask<R> task, Stop stop) {
        while (true) {
            try {
                return task.get();
            } catch (InterruptedException e) {
                stop.now();
                // It need not wait for a lane only to give up.
                THREADS.execute(task);
            } catch (ExecutionException e) {
                Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
                throw new IllegalStateException(e);
            }
        }
    }

    private synchronized void startNext() {
        while (free > 0 && !waiting.isEmpty()) {
            free--;
            Runnable work = waiting.remove();
            CompletableFuture<Boolean> lane = new CompletableFuture<>();
            var unused = lane.completeOnTimeout(true, laneKept.toMillis(), TimeUnit.MILLISECONDS)
                    .thenRun(this::vacate);
            THREADS.execute(() -> {
                try {
                    work.run();
                } finally {
                    lane.complete(true);
                }
            });
        }
    }

    private synchronized void vacate() {
        free++;
        startNext();
    }

    /** Unlike a cancelled future, it lets the work say how it ended. */
    private static final class Stop {
        private final Set<Thread> atWork = new HashSet<>();
        private boolean stopped;

        /** @return whether it had been stopped before */
        synchronized boolean now() {
            boolean before = stopped;
            stopped = true;
            atWork.forEach(Thread::interrupt);
            return before;
        }

        <R> R watching(Supplier<R> work) {
            synchronized (this) {
                atWork.add(Thread.currentThread());
                if (stopped) {
                    Thread.currentThread().interrupt();
                }
            }
            try {
                return work.get();
            } finally {
                synchronized (this) {
                    atWork.remove(Thread.currentThread());
                }
            }
        }
    }
}
