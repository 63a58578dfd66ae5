package dev.tidemark.internal.service;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.support.Backoff;
import dev.tidemark.internal.support.Retries;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Keeps many exports followed, each on a thread of its own. One that ends is started again, alone, after a pause that
 * grows. For use by one thread.
 *
 * @param <K> names an export
 */
public final class Followers<K> implements AutoCloseable {
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(5);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);

    /** Each start may read and be billed, so a failure that waits for a person is met only so often. */
    private static final int SLOWER_UNTIL_FIXED = 12;

    /** One that has lived this long starts again with the first pause. */
    private static final Duration LONG_LIFE = Duration.ofMinutes(10);

    /** Between the starts of two, so that hundreds do not ask the services at the same moment. */
    private static final Duration STAGGER = Duration.ofMillis(100);

    private static final Duration STOPPING = Duration.ofSeconds(10);

    private record Kept(Object settings, Thread thread) {}

    private final Function<K, Scheduler.Outcome> follow;
    private final Backoff backoff;
    private final Map<K, Kept> kept = new HashMap<>();

    /** @param follow goes on until it fails or its thread is interrupted, and throws nothing else than that it was stopped */
    public Followers(Function<K, Scheduler.Outcome> follow, Backoff backoff) {
        this.follow = follow;
        this.backoff = backoff;
    }

    /**
     * Stops those that are no longer wanted, and starts the others.
     *
     * @param wanted each with a token of its settings. One whose token has changed starts anew, at once
     */
    public void keep(Map<K, ?> wanted) {
        stop(kept.keySet().stream()
                .filter(export -> !requireNonNull(kept.get(export)).settings.equals(wanted.get(export)))
                .toList());
        int waiting = 0;
        for (Map.Entry<K, ?> entry : wanted.entrySet()) {
            if (!kept.containsKey(entry.getKey())) {
                Duration delay = backoff.scaled(STAGGER).multipliedBy(waiting++);
                Thread thread = new Thread(() -> supervise(entry.getKey(), delay), "tidemark-follower");
                thread.setDaemon(true);
                thread.start();
                kept.put(entry.getKey(), new Kept(entry.getValue(), thread));
            }
        }
    }

    @Override
    public void close() {
        stop(List.copyOf(kept.keySet()));
    }

    private void supervise(K export, Duration delay) {
        Duration pause = FIRST_PAUSE;
        try {
            for (Retries.pause(delay); ; pause = Comparators.min(pause.multipliedBy(2), LONGEST_PAUSE)) {
                Stopwatch life = Stopwatch.createStarted();
                Scheduler.Outcome outcome = follow.apply(export);
                if (outcome == Scheduler.Outcome.STOPPED) {
                    return;
                }
                pause = life.elapsed().compareTo(LONG_LIFE) > 0 ? FIRST_PAUSE : pause;
                Retries.pause(backoff.scaled(
                        pause.multipliedBy(outcome == Scheduler.Outcome.FAILED ? SLOWER_UNTIL_FIXED : 1)));
            }
        } catch (TidemarkException e) {
            if (e.kind() != TidemarkException.Kind.STOPPED) {
                throw e;
            }
        }
    }

    private void stop(List<K> exports) {
        List<Thread> threads = exports.stream()
                .map(export -> requireNonNull(kept.remove(export)).thread)
                .toList();
        threads.forEach(Thread::interrupt);
        Stopwatch waited = Stopwatch.createStarted();
        threads.forEach(thread -> Uninterruptibles.joinUninterruptibly(thread, STOPPING.minus(waited.elapsed())));
    }
}
