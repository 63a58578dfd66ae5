package dev.tidemark.internal.status;

import static dev.tidemark.api.Verdict.Outcome.MATCHES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Cost;
import dev.tidemark.api.Health;
import dev.tidemark.api.PastRun;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TableStatus;
import dev.tidemark.api.Verdict;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.internal.exportfile.ScheduleReader;
import dev.tidemark.internal.settings.Schedule;
import dev.tidemark.internal.settings.Unattended;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.support.RunIds;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LogbookTest {
    private static final Instant FRIDAY = Instant.parse("2026-01-02T06:00:10Z");
    private static final Cost CENT = new Cost(100, 1_000, 0.01);
    private static final Logbook LOADED = Logbook.empty("t").ran(run(5, MATCHES), FRIDAY, new Cost(1_000_000, 0, 600));

    @ParameterizedTest
    @CsvSource({
        "every 15m, 2026-01-02T06:30:02Z",
        "every 10s, 2026-01-02T06:01:22Z",
        "0 6 * * *, 2026-01-03T07:00:02Z",
        "0 6 * * MON-FRI, 2026-01-05T07:00:02Z"
    })
    void aTableIsStaleOnceItsNextTimeAndAGraceHavePassed(String when, Instant staleAt) {
        HealthRule rule = rule(when, false, null);

        assertThat(rule.apply(LOADED, staleAt.minusSeconds(1)).health()).isEqualTo(Health.OK);
        assertThat(rule.apply(LOADED, staleAt).health()).isEqualTo(Health.STALE);
    }

    @Test
    void aRunThatCouldNotCheckEndsNoDifference() {
        Logbook unchecked = LOADED.ran(run(0, Verdict.Outcome.DIFFERS), FRIDAY, CENT)
                .ran(run(0, Verdict.Outcome.UNCHECKED), FRIDAY, CENT);

        assertThat(health(unchecked, FRIDAY)).isEqualTo(Health.DIFFERS);
        assertThat(health(unchecked.ran(run(0, MATCHES), FRIDAY, CENT), FRIDAY)).isEqualTo(Health.OK);
    }

    @Test
    void onlyAGivenAgeMakesAPausedOrUnscheduledTableStale() {
        Instant later = FRIDAY.plus(Duration.ofDays(9));

        assertThat(rule("every 1h", true, null).apply(LOADED, later).health()).isEqualTo(Health.OK);
        assertThat(health(LOADED, later)).isEqualTo(Health.OK);
        assertThat(rule("every 1h", true, Duration.ofDays(8))
                        .apply(LOADED, later)
                        .health())
                .isEqualTo(Health.STALE);
        assertThat(rule("every 1h", false, Duration.ofDays(10))
                        .apply(LOADED, later)
                        .health())
                .isEqualTo(Health.OK);
        assertThat(health(Logbook.empty("t"), later)).isEqualTo(Health.NEVER);
    }

    @Test
    void saturdaysFailureIsSeenOnMondayAndTheLogbookFitsADescription() {
        Logbook book = LOADED;
        Instant time = FRIDAY;
        for (int i = 0; i < 300; i++) {
            time = time.plus(Duration.ofMinutes(15));
            book = book.ran(run(0, MATCHES), time, CENT);
            book = i >= 100 && i < 110 ? failed(book, PastRun.Kind.RUN, time) : book;
        }

        TableStatus monday = rule("every 15m", false, null).apply(book, time);
        assertThat(monday.health()).isEqualTo(Health.OK);
        assertThat(monday.lastFailure().at()).isEqualTo(FRIDAY.plus(Duration.ofMinutes(15 * 110)));
        assertThat(monday.runs())
                .hasSize(25)
                .filteredOn(run -> run.code() != null)
                .hasSize(5);
        assertThat(monday.lastChange()).isEqualTo(FRIDAY);
        assertThat(monday.monthly().dollars())
                .as("2,880 runs at a cent, and not the first load")
                .isCloseTo(28.80, within(0.01));
        assertThat(rule("every 15m", false, null)
                        .apply(LOADED.ran(run(0, MATCHES), time, CENT), time)
                        .monthly())
                .isNull();
        assertThat(Json.write(book)).hasSizeLessThan(16_000);
        assertThat(Json.read(Json.write(book), Logbook.class)).isEqualTo(book);
        assertThat(Json.write(book.withoutWords())).doesNotContain("users/jo");
    }

    @Test
    void whatAVerificationFoundStandsUntilAsManyRowsArePublished() {
        VerifySummary found = new VerifySummary("t", 5, 1, 2, 0, 0, 0, 0, List.of(), false, List.of());
        Logbook book = LOADED.compared(PastRun.Kind.VERIFY, "v", Duration.ZERO, found, FRIDAY, CENT);

        book = book.ran(run(2, MATCHES), FRIDAY, CENT);
        assertThat(health(book, FRIDAY)).isEqualTo(Health.DIFFERS);
        assertThat(health(book.ran(run(1, MATCHES), FRIDAY, CENT), FRIDAY)).isEqualTo(Health.OK);
    }

    @Test
    void aRunEndsAFailureWhateverTheClocksButAVerificationOrABackfillDoesNot() {
        Logbook failed = failed(LOADED, PastRun.Kind.RUN, FRIDAY.plusSeconds(3_600));
        Instant later = FRIDAY.plusSeconds(7_200);
        VerifySummary clean = new VerifySummary("t", 5, 0, 0, 0, 0, 0, 0, List.of(), true, List.of());

        assertThat(health(failed.ran(run(0, MATCHES), FRIDAY, CENT), later)).isEqualTo(Health.OK);
        assertThat(health(failed.backfilled(run(1, MATCHES), later), later)).isEqualTo(Health.FAILED);
        assertThat(health(failed.compared(PastRun.Kind.VERIFY, "v", Duration.ZERO, clean, later, CENT), later))
                .isEqualTo(Health.FAILED);
    }

    @Test
    void aFailureThatMissedTheDestinationCountsUntilAnyMachineSucceeds() {
        Logbook copy = failed(LOADED, PastRun.Kind.RUN, FRIDAY.plusSeconds(60));
        Instant later = FRIDAY.plusSeconds(120);
        Logbook merged = LOADED.ran(run(0, MATCHES), later, CENT).including(copy);

        assertThat(health(LOADED.including(copy), later)).isEqualTo(Health.FAILED);
        assertThat(health(merged, later)).isEqualTo(Health.OK);
        assertThat(merged.attempts().runs()).map(PastRun::code).containsExactly(null, "timed_out", null);
    }

    private static Health health(Logbook book, Instant now) {
        return new HealthRule("t", Unattended.NONE, null).apply(book, now).health();
    }

    private static HealthRule rule(String when, boolean paused, Duration maxAge) {
        Schedule schedule = new Schedule(ScheduleReader.cadence(when), false, null, ZoneOffset.UTC);
        return new HealthRule("t", new Unattended(schedule, paused, null, null), maxAge);
    }

    private static Logbook failed(Logbook book, PastRun.Kind kind, Instant at) {
        String worst = "users/jo" + "\u0001".repeat(20_000);
        return book.failed(
                kind,
                RunIds.next(),
                Duration.ZERO,
                RunSummary.Failure.of(CommonCode.TIMED_OUT.unavailable(worst, worst, null)),
                at);
    }

    private static RunSummary run(long published, Verdict.Outcome outcome) {
        Verdict verdict = new Verdict(outcome, 5L, 5L, Map.of(), 0, FRIDAY, null, null);
        return new RunSummary(
                "t",
                RunIds.next(),
                RunSummary.Status.SUCCEEDED,
                false,
                0,
                published,
                0,
                0,
                null,
                Duration.ofSeconds(1),
                List.of(),
                null,
                verdict);
    }
}
