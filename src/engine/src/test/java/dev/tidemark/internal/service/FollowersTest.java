package dev.tidemark.internal.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import dev.tidemark.internal.service.Scheduler.Outcome;
import dev.tidemark.internal.support.Backoff;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class FollowersTest {
    private final Multiset<String> starts = ConcurrentHashMultiset.create();
    private final Set<String> atWork = ConcurrentHashMap.newKeySet();

    @Test
    void oneThatFailsIsRestartedAloneAndOnlyAChangeRestartsAnother() {
        try (Followers<String> followers = new Followers<>(this::follow, new Backoff(Duration.ofMillis(1)))) {
            followers.keep(Map.of("flaky", 1, "orders", 1, "users", 1, "tags", 1));
            await().pollInterval(Duration.ofMillis(5)).until(() -> atWork.size() == 4);

            followers.keep(Map.of("flaky", 1, "orders", 1, "users", 2));
            assertThat(atWork).doesNotContain("tags");
            await().pollInterval(Duration.ofMillis(5)).until(() -> atWork.size() == 3);
        }

        assertThat(atWork).isEmpty();
        assertThat(starts).containsExactlyInAnyOrder("flaky", "flaky", "flaky", "orders", "users", "users", "tags");
    }

    private Outcome follow(String export) {
        starts.add(export);
        if (export.equals("flaky") && starts.count(export) < 3) {
            return starts.count(export) == 1 ? Outcome.FAILED : Outcome.RETRYABLE;
        }
        atWork.add(export);
        try {
            new CountDownLatch(1).await();
            throw new AssertionError();
        } catch (InterruptedException e) {
            atWork.remove(export);
            return Outcome.STOPPED;
        }
    }
}
