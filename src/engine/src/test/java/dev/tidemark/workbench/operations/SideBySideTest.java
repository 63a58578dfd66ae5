package dev.tidemark.workbench.operations;

import static com.google.common.util.concurrent.Uninterruptibles.awaitUninterruptibly;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(20)
class SideBySideTest {
    @Test
    void resultsComeInOrderThoughTheWorkEndsInAnother() {
        CountDownLatch lastEnded = new CountDownLatch(1);
        List<String> results = new ArrayList<>();

        new SideBySide(2, Duration.ofHours(1))
                .each(
                        List.of("a", "b", "c"),
                        item -> {
                            if (item.equals("a")) {
                                awaitUninterruptibly(lastEnded);
                            } else if (item.equals("c")) {
                                lastEnded.countDown();
                            }
                            return item;
                        },
                        results::add);

        assertThat(results).containsExactly("a", "b", "c");
    }

    @Test
    void workThatHangsGivesUpItsLane() {
        CountDownLatch both = new CountDownLatch(2);
        List<Long> results = new ArrayList<>();

        new SideBySide(1, Duration.ofMillis(1))
                .each(
                        List.of(1, 2),
                        item -> {
                            both.countDown();
                            awaitUninterruptibly(both);
                            return both.getCount();
                        },
                        results::add);

        assertThat(results).containsExactly(0L, 0L);
    }

    @Test
    void anInterruptStopsWhatIsAtWorkAndWhatWaitsAndEachSaysSo() {
        Thread caller = Thread.currentThread();
        List<String> results = new ArrayList<>();

        new SideBySide(1, Duration.ofHours(1))
                .each(
                        List.of("a", "b"),
                        item -> {
                            try {
                                if (item.equals("a")) {
                                    caller.interrupt();
                                }
                                new CountDownLatch(1).await();
                                return item;
                            } catch (InterruptedException e) {
                                return item + " stopped";
                            }
                        },
                        results::add);

        assertThat(Thread.interrupted()).isTrue();
        assertThat(results).containsExactly("a stopped", "b stopped");
    }
}
