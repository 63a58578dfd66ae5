package dev.tidemark.workbench.schedules;

import dev.tidemark.api.Health;
import dev.tidemark.api.TableStatus;
import dev.tidemark.workbench.editing.ExportRef;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Has the webhooks told of tables that have gone stale, as when a run hangs. It asks the destination only about those
 * that are overdue by what this machine knows, so a healthy home costs it no call.
 */
final class StaleWatch {
    private static final Duration GAP = Duration.ofMinutes(2);

    /** After a start or a laptop's sleep, the runs that were missed get this long to catch up. */
    private static final Duration CATCHING_UP = Duration.ofMinutes(10);

    /** The scheduler looks far more often, so a longer silence was a sleep. */
    private static final Duration ASLEEP = Duration.ofMinutes(2);

    private final Supplier<Map<ExportRef, TableStatus>> cached;
    private final Consumer<List<ExportRef>> review;
    private final Executor executor;
    private Future<?> last = CompletableFuture.completedFuture(true);
    private Instant lastLook = Instant.EPOCH;
    private Instant next = Instant.EPOCH;

    StaleWatch(Supplier<Map<ExportRef, TableStatus>> cached, Consumer<List<ExportRef>> review, Executor executor) {
        this.executor = executor;
        this.cached = cached;
        this.review = review;
    }

    /** Returns at once. */
    void look(List<ExportRef> scheduled, Instant now) {
        if (Duration.between(lastLook, now).abs().compareTo(ASLEEP) > 0) {
            next = now.plus(CATCHING_UP);
        }
        lastLook = now;
        if (!now.isBefore(next) && last.isDone()) {
            next = now.plus(GAP);
            last = CompletableFuture.runAsync(
                    () -> {
                        Map<ExportRef, TableStatus> known = cached.get();
                        review.accept(scheduled.stream()
                                .filter(ref -> isOverdue(known.get(ref), now))
                                .toList());
                    },
                    executor);
        }
    }

    private static boolean isOverdue(@Nullable TableStatus status, Instant now) {
        return status != null
                && status.health() != Health.FAILED
                && status.staleAt() != null
                && status.staleAt().isBefore(now);
    }
}
