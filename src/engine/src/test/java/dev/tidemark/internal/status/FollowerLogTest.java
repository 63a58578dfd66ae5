package dev.tidemark.internal.status;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tidemark.api.Cost;
import dev.tidemark.api.Health;
import dev.tidemark.api.PastRun;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.TableStatus;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.settings.Unattended;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class FollowerLogTest {
    private static final RunEvent QUIET = new RunEvent.Following(0, 0, Duration.ZERO, 0);
    private static final RunEvent RETRYING =
            new RunEvent.Retrying(null, "BigQuery cannot be reached.", 1, Duration.ZERO);

    private final List<Instant> writes = new ArrayList<>();
    private Instant now = Instant.parse("2026-01-02T06:00:00Z");
    private Logbook book = Logbook.empty("t");
    private boolean reachable = true;
    private double billed = 600;
    private final FollowerLog log =
            new FollowerLog(this::amend, () -> new Cost(0, 0, billed), () -> now, Runnable::run);

    @Test
    void aQuietFollowerStaysOkWithinBigQuerysLimitsAndAKilledOneGoesStale() {
        for (int second = 0; second < 86_500; second++) {
            pass(1, QUIET);
            billed += 1.0 / 86_400;
            if (second % 7 == 0) {
                assertThat(status(Duration.ofSeconds(1)).health()).isEqualTo(Health.OK);
            }
        }

        assertThat(writes).hasSizeBetween(1_000, 1_200);
        assertThat(writes).filteredOn(writes.get(0).plusSeconds(10)::isAfter).hasSize(2);
        assertThat(status(null).lag()).isZero();
        assertThat(status(null).monthly().dollars()).isCloseTo(30, within(0.1));

        now = now.plus(Duration.ofMinutes(4));
        assertThat(status(null).health()).isEqualTo(Health.STALE);
        assertThat(status(null).lag()).isNull();
        assertThat(status(Duration.ofHours(1)).health()).isEqualTo(Health.OK);
    }

    @Test
    void aFollowerThatLagsBeyondTheAgeIsStale() {
        pass(1, new RunEvent.Following(9, 9, Duration.ofMinutes(20), 1));

        assertThat(status(Duration.ofMinutes(15)).health()).isEqualTo(Health.STALE);
        assertThat(status(Duration.ofMinutes(25)).health()).isEqualTo(Health.OK);
        assertThat(status(null).health()).isEqualTo(Health.OK);
        assertThat(status(null).lastChange()).isEqualTo(now);
    }

    @Test
    void aFollowerWhoseSourceHasNotAnsweredLeavesNoWord() {
        log.accept(new RunEvent.StageChanged(RunEvent.Stage.FOLLOWING));
        pass(1, QUIET);
        assertThat(status(null).health()).isEqualTo(Health.NEVER);

        pass(1, QUIET);
        assertThat(status(null).health()).isEqualTo(Health.OK);
    }

    @Test
    void minutesOfRetriesAreOneFailureWhichTheNextFlushEnds() {
        pass(10, QUIET);
        pass(100, RETRYING);
        pass(1, QUIET);
        pass(100, RETRYING);
        assertThat(status(null).runs()).isEmpty();

        pass(600, RETRYING);
        assertThat(status(null).health()).isEqualTo(Health.FAILED);
        assertThat(status(null).reason()).contains("BigQuery cannot be reached.");
        assertThat(status(null).runs()).map(PastRun::code).containsExactly("follower_stalled");

        pass(1, QUIET);
        assertThat(status(null).health()).isEqualTo(Health.OK);
    }

    @Test
    void aQuietFollowerFailsWhenItsBeatsDoNotArrive() {
        pass(10, QUIET);
        reachable = false;
        pass(900, QUIET);
        assertThat(status(null).health()).isEqualTo(Health.FAILED);
        assertThat(status(null).runs()).hasSize(1);

        reachable = true;
        pass(80, QUIET);
        assertThat(status(null).health()).isEqualTo(Health.OK);
    }

    /** As the workbench does, it keeps a change that did not reach the destination. */
    private void amend(UnaryOperator<Logbook> change) {
        book = change.apply(book);
        writes.add(now);
        if (!reachable) {
            throw TidemarkException.passing("BigQuery cannot be reached.", null);
        }
    }

    private void pass(int seconds, RunEvent each) {
        for (int i = 0; i < seconds; i++) {
            now = now.plusSeconds(1);
            log.accept(each);
        }
    }

    private TableStatus status(Duration maxAge) {
        return new HealthRule("t", Unattended.NONE, maxAge).apply(book, now);
    }
}
