package dev.tidemark.desktop.task;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The window's threads. Work runs on any of them; what it leads to runs on the thread that owns the view models. */
public final class Background implements AutoCloseable {
    private static final Duration LONGEST_CLOSE = Duration.ofSeconds(10);

    /** An action that began before {@link #close} may still ask for more work, which nobody is left to wait for. */
    private static final RejectedExecutionHandler ONCE_CLOSED = new ThreadPoolExecutor.DiscardPolicy();

    private final Executor window;
    private final ExecutorService workers = new ThreadPoolExecutor(
            0, Integer.MAX_VALUE, 1, TimeUnit.MINUTES, new SynchronousQueue<>(), daemons("window-worker"), ONCE_CLOSED);
    private final ExecutorService files = new ThreadPoolExecutor(
            1, 1, 0, TimeUnit.MINUTES, new LinkedBlockingQueue<>(), daemons("window-files"), ONCE_CLOSED);
    private final ScheduledExecutorService timer =
            new ScheduledThreadPoolExecutor(1, daemons("window-timer"), ONCE_CLOSED);
    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();

    /** @param window runs its tasks in order, on the thread that owns the view models */
    public Background(Executor window) {
        this.window = window;
    }

    /** @return interrupts the work. One of the two consumers is still called, once the work has really ended. */
    public <T> Runnable start(Callable<T> work, Consumer<T> done, Consumer<Problem> failed) {
        Interruptible interruptible = new Interruptible();
        workers.execute(() -> attempt(() -> interruptible.call(work), done, failed));
        return interruptible::interrupt;
    }

    /** For the user's own files: work runs in the order given, so a read sees every earlier write. */
    public <T> void inOrder(Callable<T> work, Consumer<T> done, Consumer<Problem> failed) {
        files.execute(() -> attempt(work, done, failed));
    }

    /** @return calls the action off, unless it has begun */
    public Runnable after(Duration delay, Runnable action) {
        AtomicBoolean wanted = new AtomicBoolean(true);
        Runnable unlessCancelled = () -> {
            if (wanted.get()) {
                action.run();
            }
        };
        Future<?> timeout = timer.schedule(() -> onWindow(unlessCancelled), delay.toMillis(), TimeUnit.MILLISECONDS);
        return () -> {
            wanted.set(false);
            timeout.cancel(false);
        };
    }

    public void every(Duration pause, Runnable action) {
        after(pause, () -> {
            every(pause, action);
            action.run();
        });
    }

    public void onWindow(Runnable action) {
        if (!closed.isDone()) {
            window.execute(() -> {
                if (!closed.isDone()) {
                    action.run();
                }
            });
        }
    }

    /** Blocks until the action, which runs on the window's thread, has called what it is given, or the window has closed. */
    public void await(Consumer<Runnable> action) {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        onWindow(() -> action.accept(() -> done.complete(true)));
        CompletableFuture.anyOf(done, closed).join();
    }

    /** Finishes the writes that were asked for, and interrupts all other work. */
    @Override
    public void close() {
        closed.complete(true);
        timer.shutdownNow();
        workers.shutdownNow();
        files.shutdown();
        try {
            files.awaitTermination(LONGEST_CLOSE.toSeconds(), TimeUnit.SECONDS);
            workers.awaitTermination(LONGEST_CLOSE.toSeconds(), TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private <T> void attempt(Callable<T> work, Consumer<T> done, Consumer<Problem> failed) {
        try {
            T result = work.call();
            onWindow(() -> done.accept(result));
        } catch (Exception | LinkageError | VirtualMachineError e) {
            Problem problem = Problem.of(e);
            onWindow(() -> failed.accept(problem));
        }
    }

    private static ThreadFactory daemons(String name) {
        return work -> {
            Thread thread = new Thread(work, name);
            thread.setDaemon(true);
            return thread;
        };
    }

    /** Unlike a cancelled Future, it lets work that was interrupted before it began say how it ended. */
    private static final class Interruptible {
        private @Nullable Thread thread;
        private boolean interrupted;

        <T> T call(Callable<T> work) throws Exception {
            runOn(Thread.currentThread());
            try {
                return work.call();
            } finally {
                runOn(null);
            }
        }

        synchronized void interrupt() {
            interrupted = true;
            if (thread != null) {
                thread.interrupt();
            }
        }

        private synchronized void runOn(@Nullable Thread current) {
            thread = current;
            if (interrupted) {
                interrupt();
            }
        }
    }
}
