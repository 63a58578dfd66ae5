package dev.tidemark.internal.support;

import java.io.Serializable;
import java.time.Duration;

/**
 * How long Tidemark waits for a service. Retries start at this delay, and the other waits, such as those between polls,
 * are in proportion to it. Only for servers on the same machine is a shorter one than {@link #STANDARD} right.
 */
public record Backoff(Duration firstDelay) implements Serializable {
    /** Its retries take about 50 seconds in all. */
    public static final Backoff STANDARD = new Backoff(Duration.ofMillis(500));

    public Retries retries(Retries.Listener listener) {
        return new Retries(firstDelay, listener);
    }

    /** Three attempts, for a side errand that should not hold up the work's end. */
    public Retries brief() {
        return new Retries(firstDelay.multipliedBy(2), 3, (problem, attempt, delay) -> {});
    }

    public Duration scaled(Duration usual) {
        return usual.multipliedBy(firstDelay.toMillis()).dividedBy(STANDARD.firstDelay.toMillis());
    }
}
