package dev.tidemark.internal.follow;

import static java.time.Duration.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.internal.spi.source.FeedPosition;
import dev.tidemark.internal.spi.source.Notice;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class BacklogTest {
    private static final FeedPosition START = FeedPosition.at(Instant.EPOCH);
    private static final FeedPosition LATER = FeedPosition.at(START.time().plusSeconds(1));
    private static final Duration LONG = Duration.ofHours(1);

    private final Backlog backlog = new Backlog(START, new BacklogBudget(0, 10_000));

    @Test
    void keepsWhatNoConsistentPointCoversYet() {
        Notice covered = written(1);
        Notice uncovered = written(2);
        backlog.add(covered);
        backlog.add(new Notice.Complete(LATER, true));
        backlog.add(uncovered);

        assertThat(backlog.take(ZERO, LONG)).isEqualTo(new ChangeSet(List.of(covered), START, LATER, true, true));
        assertThat(backlog.take(ZERO, ZERO)).isEqualTo(new ChangeSet(List.of(), LATER, LATER, false, false));
    }

    @Test
    void holdsTheListenerBackWhenFullAndGivesAllWithoutMovingThePosition() throws InterruptedException {
        Notice large = written(10_000);
        Notice next = written(1);
        backlog.add(large);
        Thread listener = new Thread(() -> {
            backlog.add(next);
            backlog.add(new Notice.Complete(LATER, false));
        });
        listener.start();
        await().until(() -> listener.getState() == Thread.State.WAITING);

        assertThat(backlog.take(LONG, LONG)).isEqualTo(new ChangeSet(List.of(large), START, START, false, false));
        listener.join();
        assertThat(backlog.take(ZERO, LONG)).isEqualTo(new ChangeSet(List.of(next), START, LATER, true, false));
    }

    @Test
    void cannotVerifyAListenerThatFollowsOneWhichEndedBetweenPoints() {
        backlog.add(written(1));
        assertThat(backlog.resume()).isEqualTo(START);
        backlog.add(new Notice.Complete(LATER, false));
        assertThat(backlog.take(ZERO, ZERO).unverified()).isTrue();

        assertThat(backlog.resume()).isEqualTo(LATER);
        backlog.add(new Notice.Complete(LATER, false));
        assertThat(backlog.take(ZERO, ZERO).unverified()).isFalse();
    }

    @Test
    void aBusyBacklogBorrowsHalfOfWhatIsFreeAndLeavesAQuietOneItsShare() {
        BacklogBudget budget = new BacklogBudget(8_000, 1_000);
        Backlog first = new Backlog(START, budget);
        Backlog second = new Backlog(START, budget);
        assertThat(fill(first)).isEqualTo(5);
        assertThat(fill(second)).isEqualTo(3);
        assertThat(fill(new Backlog(START, budget))).isEqualTo(2);
        assertThat(fill(new Backlog(START, budget))).isEqualTo(1);

        // What was taken is held until the next call, by when it has been delivered.
        first.take(ZERO, ZERO);
        assertThat(budget.lend(0)).isFalse();
        second.close();
        assertThat(fill(first)).isEqualTo(4);
    }

    /** @return how many notices of 1,000 bytes it took */
    private static int fill(Backlog backlog) {
        int notices = 0;
        for (; !backlog.awaitFull(ZERO); notices++) {
            backlog.add(written(800));
        }
        return notices;
    }

    private static Notice written(int bytes) {
        return new Notice.Written(START.time(), true, bytes, () -> null);
    }
}
