package dev.tidemark.internal.support;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import dev.tidemark.api.TidemarkException;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * Repeats a call while it fails with a {@linkplain TidemarkException.Kind#PASSING transient} fault. Connectors switch
 * their clients' own retries off and come here, so that every wait is bounded, can be stopped, and shows as progress.
 */
public final class Retries {
    private static final int ATTEMPTS = 8;
    private static final int LONGEST_DELAY_FACTOR = 40;

    /** Called on the thread that is about to wait. */
    public interface Listener {
        void retrying(String problem, int attempt, Duration delay);
    }

    private final Backoff backoff;
    private final RetryPolicy<Object> policy;

    public Retries(Duration firstDelay, Listener listener) {
        this(firstDelay, ATTEMPTS, listener);
    }

    Retries(Duration firstDelay, int attempts, Listener listener) {
        backoff = new Backoff(firstDelay);
        policy = RetryPolicy.builder()
                .handleIf(Retries::isTransient)
                .withBackoff(firstDelay, firstDelay.multipliedBy(LONGEST_DELAY_FACTOR))
                .withJitter(0.25)
                .withMaxAttempts(attempts)
                .onRetryScheduled(event -> listener.retrying(
                        ((TidemarkException) event.getLastException()).problem(),
                        event.getAttemptCount(),
                        event.getDelay()))
                .build();
    }

    /** @param usual another wait for the same service, as it is under {@link Backoff#STANDARD} */
    public Duration scaled(Duration usual) {
        return backoff.scaled(usual);
    }

    /** Whether an HTTP status tells of a fault that may end by itself. */
    public static boolean isTransientStatus(int status) {
        return status == 408 || status == 429 || status >= 500;
    }

    public <T> T call(Supplier<T> action) {
        try {
            return Failsafe.with(policy).get(() -> {
                if (Thread.currentThread().isInterrupted()) {
                    throw TidemarkException.stopped();
                }
                return action.get();
            });
        } catch (FailsafeException e) {
            if (e.getCause() instanceof InterruptedException) {
                throw TidemarkException.stopped();
            }
            throw e;
        }
    }

    public void run(Runnable action) {
        call(() -> {
            action.run();
            return true;
        });
    }

    /** Waits between polls. */
    public static void pause(Duration duration) {
        try {
            Thread.sleep(duration.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw TidemarkException.stopped();
        }
    }

    private static boolean isTransient(Throwable failure) {
        return failure instanceof TidemarkException known && known.kind() == TidemarkException.Kind.PASSING;
    }
}
