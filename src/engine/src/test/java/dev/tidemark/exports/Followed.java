package dev.tidemark.exports;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunSummary;
import dev.tidemark.internal.wiring.Engine;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** A follower on a thread of its own. */
final class Followed implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final List<RunEvent> events = new CopyOnWriteArrayList<>();
    private final CompletableFuture<RunSummary> summary = new CompletableFuture<>();
    private final Thread thread;

    /** Returns once it has ended, or has reported its start, its first consistent point, and once more after its audit. */
    Followed(Engine engine) {
        thread = new Thread(() -> {
            try {
                summary.complete(engine.follow(events::add));
            } catch (RuntimeException | Error e) {
                summary.completeExceptionally(e);
            }
        });
        thread.start();
        Awaitility.await()
                .atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(10))
                .until(() ->
                        summary.isDone() || events(RunEvent.Following.class).size() > 2);
    }

    <T extends RunEvent> List<T> events(Class<T> type) {
        return events.stream().filter(type::isInstance).map(type::cast).toList();
    }

    List<String> warnings() {
        return events(RunEvent.Warned.class).stream()
                .map(RunEvent.Warned::message)
                .toList();
    }

    /** Tries again only when more rows have been published, since a query costs as much as a flush. */
    void awaitTable(ThrowingRunnable assertion) {
        AtomicLong tried = new AtomicLong(-1);
        AtomicReference<AssertionError> failure = new AtomicReference<>();
        await(() -> {
            long published = lastReport().published();
            if (tried.getAndSet(published) == published) {
                throw failure.get();
            }
            try {
                assertion.run();
            } catch (AssertionError e) {
                failure.set(e);
                throw e;
            }
        });
    }

    void await(ThrowingRunnable assertion) {
        await(Duration.ofMillis(20), assertion);
    }

    /** For a query, which costs as much as a fold. */
    void awaitSlowly(ThrowingRunnable assertion) {
        await(Duration.ofMillis(300), assertion);
    }

    private void await(Duration between, ThrowingRunnable assertion) {
        Awaitility.await()
                .atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(between)
                .failFast(() -> assertThat(summary.getNow(null))
                        .as("the follower's end")
                        .isNull())
                .untilAsserted(assertion);
    }

    /** Until so many changes have been heard since its start, and flushed. */
    void awaitChanges(long count) {
        await(() -> assertThat(lastReport().changes()).isGreaterThanOrEqualTo(count));
    }

    void awaitPublished(long rows) {
        await(() -> assertThat(lastReport().published()).isGreaterThanOrEqualTo(rows));
    }

    /** Until it has reported so many more times, which it does for each interval of {@code flush}. */
    void awaitReports(int count) {
        int before = events(RunEvent.Following.class).size();
        await(() -> assertThat(events(RunEvent.Following.class)).hasSizeGreaterThanOrEqualTo(before + count));
    }

    RunSummary end() {
        return summary.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
    }

    RunSummary stop() {
        thread.interrupt();
        return end();
    }

    @Override
    public void close() {
        stop();
    }

    private RunEvent.Following lastReport() {
        return Iterables.getLast(events(RunEvent.Following.class));
    }
}
