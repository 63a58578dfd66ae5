package dev.tidemark.internal.support;

import static com.google.common.util.concurrent.Uninterruptibles.awaitUninterruptibly;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(20)
class SharingTest {
    @Test
    void aClientServesSoManyAndIsClosedWithItsLastLease() {
        List<Integer> closed = new ArrayList<>();
        AtomicInteger made = new AtomicInteger();
        Shared<String, Integer> clients = new Shared<>(2, closed::add);

        var leases = Stream.of("a", "a", "a", "b")
                .map(key -> clients.lease(key, made::incrementAndGet))
                .toList();
        assertThat(leases).extracting(lease -> lease.get()).containsExactly(1, 1, 2, 3);

        leases.get(0).close();
        leases.get(0).close();
        assertThat(closed).isEmpty();
        leases.get(1).close();
        assertThat(closed).containsExactly(1);
    }

    @Test
    void longReadsWaitForEachOtherAndLeaveRoomForShortOnes() throws InterruptedException {
        MemoryBudget budget = new MemoryBudget(512L << 20);
        CountDownLatch end = new CountDownLatch(1);
        AtomicInteger begun = new AtomicInteger();
        List<Thread> loads = Stream.generate(() -> new Thread(() -> budget.reading(64, 1_000_000, () -> {
                    begun.incrementAndGet();
                    awaitUninterruptibly(end);
                    return true;
                })))
                .limit(3)
                .toList();
        loads.forEach(Thread::start);
        while (begun.get() == 0 || !loads.stream().allMatch(load -> load.getState() == Thread.State.WAITING)) {
            Thread.onSpinWait();
        }

        assertThat(budget.reading(8, 100, begun::get)).isEqualTo(1);

        end.countDown();
        for (Thread load : loads) {
            load.join();
        }
        assertThat(begun).hasValue(3);
    }
}
