package dev.tidemark.internal.service;

import static dev.tidemark.internal.service.SchedulerRig.time;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.internal.service.Scheduler.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class SchedulerTest {
    private static final String AT_SIX = "0 6 * * *";

    private SchedulerRig rig;

    @BeforeEach
    void start(@TempDir Path home) {
        rig = new SchedulerRig(home.resolve("schedule.json"), "01-05 05:10");
    }

    @AfterEach
    void stop() {
        rig.close();
    }

    @Test
    void cronWaitsForItsTimeAndAnIntervalBeginsAtOnce() {
        rig.runs("orders", AT_SIX);
        rig.runs("clicks", "every 30m");
        rig.repairs("users", "every 1h");

        rig.passUntil("01-05 06:10");

        assertThat(rig.begun())
                .containsExactlyInAnyOrder(
                        "clicks 01-05 05:10",
                        "clicks 01-05 05:30",
                        "clicks 01-05 06:00",
                        "orders 01-05 06:00",
                        "repair users 01-05 06:00");
    }

    @Test
    void sleepsUntilTheNextTimeButNeverLong() {
        rig.runs("orders", AT_SIX);
        assertThat(rig.scheduler.startDue()).isEqualTo(Duration.ofSeconds(10));

        rig.now = time("01-05 06:00").minusSeconds(2);
        assertThat(rig.scheduler.startDue()).isEqualTo(Duration.ofMillis(2001));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void missedTimesAreMadeUpOnce(boolean restarted) {
        rig.runs("orders", AT_SIX);
        rig.look();
        if (restarted) {
            rig.restart();
        }

        rig.jumpTo("01-09 14:00");
        rig.restart();
        rig.passUntil("01-10 07:00");

        assertThat(rig.begun()).containsExactly("orders 01-09 14:00", "orders 01-10 06:00");
    }

    @Test
    void daylightSavingNeitherDropsNorDoublesADay() {
        rig.zone = ZoneId.of("Europe/Berlin");
        rig.now = time("03-28 23:00");
        rig.runs("orders", "30 2 * * *");
        rig.passUntil("03-29 04:00");
        rig.jumpTo("10-24 22:00");
        rig.passUntil("10-25 04:00");

        assertThat(rig.begun()).containsExactly("orders 03-29 03:00", "orders 10-25 00:00", "orders 10-25 02:30");
    }

    @Test
    void aClockSetBackALittleRepeatsNothing() {
        rig.runs("orders", AT_SIX);
        rig.passUntil("01-05 06:10");

        rig.jumpTo("01-05 05:10");
        rig.passUntil("01-05 07:00");

        assertThat(rig.begun()).containsExactly("orders 01-05 06:00");
    }

    @Test
    void aClockSetBackHoldsUpNothingThatRunsOften() {
        rig.runs("clicks", "every 15m");
        rig.look();

        rig.jumpTo("01-05 04:10");
        rig.passUntil("01-05 04:30");

        assertThat(rig.begun()).containsExactly("clicks 01-05 05:10", "clicks 01-05 04:15", "clicks 01-05 04:30");
    }

    @Test
    void aClockThatWasYearsAheadHoldsUpNothing() {
        rig.runs("orders", AT_SIX);
        rig.now = Instant.parse("2099-07-01T12:00:00Z");
        rig.look();
        rig.lastSuccess = rig.now;
        rig.restart();

        rig.jumpTo("01-05 05:20");
        rig.passUntil("01-05 07:00");

        assertThat(rig.begun()).containsExactly("orders 07-01 12:00", "orders 01-05 06:00");
    }

    @Test
    void anExportDoesOneThingAtATimeAndOthersGoOn() {
        rig.runs("orders", "every 15m");
        rig.repairs("orders", "20 5 * * *");
        rig.runs("users", AT_SIX);
        rig.hold("orders");

        rig.passUntil("01-05 06:05");
        assertThat(rig.begun()).containsExactly("orders 01-05 05:10", "users 01-05 06:00");

        rig.release("orders");
        rig.look();
        assertThat(rig.begun()).containsExactly("orders 01-05 06:05", "repair orders 01-05 06:05");
    }

    @Test
    void theFirstRunGoesAheadOfAnOlderRepair() {
        rig.runs("orders", AT_SIX);
        rig.repairs("orders", "30 5 * * *");

        rig.jumpTo("01-05 09:00");

        assertThat(rig.begun()).containsExactly("orders 01-05 09:00", "repair orders 01-05 09:00");
    }

    @Test
    void theMembersThatAreDueStartAfterOneRefreshAndALongOneHoldsUpNoOther() {
        rig.refreshes("shop", "every 1h");
        rig.runs("shop.orders", "every 30m");
        rig.runs("shop.users", "every 30m");
        rig.runs("shop.events", "every 30m");
        rig.hold("shop.events");

        rig.look();
        assertThat(rig.begun()).hasSize(4).startsWith("refresh shop 01-05 05:10");
        assertThat(rig.passesEnded).isZero();

        rig.passUntil("01-05 05:30");
        assertThat(rig.begun())
                .startsWith("refresh shop 01-05 05:30")
                .containsExactlyInAnyOrder(
                        "refresh shop 01-05 05:30", "shop.orders 01-05 05:30", "shop.users 01-05 05:30");
        assertThat(rig.passesEnded).isPositive();
    }

    @Test
    void noMemberRunsUntilARefreshSucceeds() {
        rig.refreshes("shop", AT_SIX);
        rig.runs("shop.orders", AT_SIX);
        rig.look();
        assertThat(rig.begun()).containsExactly("refresh shop 01-05 05:10");

        rig.outcomes.add(Outcome.RETRYABLE);
        rig.passUntil("01-05 07:00");
        assertThat(rig.begun())
                .containsExactly("refresh shop 01-05 06:00", "refresh shop 01-05 06:05", "shop.orders 01-05 06:05");

        rig.outcomes.add(Outcome.FAILED);
        rig.jumpTo("01-06 06:00");
        rig.passUntil("01-06 08:00");
        assertThat(rig.begun()).containsExactly("refresh shop 01-06 06:00");
    }

    @Test
    void fiveHundredMembersTakeOneRefresh() {
        rig.refreshes("shop", AT_SIX);
        IntStream.range(0, 500).forEach(number -> rig.runs("shop.m" + number, AT_SIX));
        rig.now = time("01-05 06:00");

        rig.scheduler.once();

        assertThat(rig.begun()).hasSize(501).doesNotHaveDuplicates().startsWith("refresh shop 01-05 06:00");
    }

    @Test
    void waitsForAnotherProcessWhoseSuccessCountsIfItBeganLateEnough() {
        rig.runs("orders", AT_SIX);
        rig.busy = true;
        rig.passUntil("01-05 06:20");
        rig.busy = false;
        rig.lastSuccess = time("01-05 05:55");
        rig.look();
        assertThat(rig.begun()).containsExactly("orders 01-05 06:20");

        rig.lastSuccess = time("01-06 06:05");
        rig.jumpTo("01-06 09:00");
        assertThat(rig.begun()).isEmpty();
    }

    @Test
    void aFailureThatMayPassIsTriedTwiceMoreEachTime() {
        rig.runs("orders", AT_SIX);
        rig.outcomes.addAll(nCopies(4, Outcome.RETRYABLE));

        rig.passUntil("01-05 06:00");
        rig.restart();
        rig.passUntil("01-06 08:00");

        assertThat(rig.begun())
                .containsExactly(
                        "orders 01-05 06:00",
                        "orders 01-05 06:05",
                        "orders 01-05 06:35",
                        "orders 01-06 06:00",
                        "orders 01-06 06:05");
    }

    @Test
    void aStoppedRunStaysOwed() {
        rig.runs("orders", AT_SIX);
        rig.hold("orders");
        rig.passUntil("01-05 06:10");

        rig.restart();
        rig.look();

        assertThat(rig.begun()).containsExactly("orders 01-05 06:00", "orders 01-05 06:10");
    }

    @Test
    void onceDoesEachThingOnceAndWaitsForAll() {
        List.of("a", "b", "c").forEach(export -> rig.runs(export, "every 1m"));
        rig.repairs("a", AT_SIX);
        rig.now = time("01-05 06:00");
        rig.outcomes.add(Outcome.RETRYABLE);

        rig.scheduler.once();
        rig.restart();
        rig.scheduler.once();

        assertThat(rig.begun())
                .containsExactlyInAnyOrder("a 01-05 06:00", "b 01-05 06:00", "c 01-05 06:00", "repair a 01-05 06:00");
    }

    @Test
    void aChangedScheduleOwesNothingAndABrokenFileKeepsItsDebt() {
        rig.runs("users", "0 9 * * *");
        rig.runs("orders", AT_SIX);
        rig.look();
        rig.tasks.clear();
        rig.unreadable.add(Path.of("orders"));
        rig.jumpTo("01-05 08:00");

        rig.runs("users", AT_SIX);
        rig.runs("orders", AT_SIX);
        rig.look();

        assertThat(rig.begun()).containsExactly("orders 01-05 08:00");
    }

    @Test
    void isOverdueOnceTheGraceHasPassed() {
        Task task = rig.runs("orders", AT_SIX);
        Agenda agenda = new Agenda(new ScheduleLedger(rig.ledger));

        assertThat(agenda.overdueSince(task, null, time("01-05 06:15"))).isEmpty();
        assertThat(agenda.overdueSince(task, null, time("01-07 06:05"))).contains(time("01-05 06:00"));
        assertThat(agenda.overdueSince(task, time("01-07 06:01"), time("01-07 12:00")))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "null", "{}", "{\"version\": 1, \"marks\": {\"a\": {}}}", "\0\0\0"})
    void aDamagedLedgerCostsOneRun(String content) throws IOException {
        rig.runs("orders", AT_SIX);
        rig.passUntil("01-05 06:10");
        Files.writeString(rig.ledger, content);

        rig.restart();
        rig.passUntil("01-05 07:00");

        assertThat(rig.begun()).containsExactly("orders 01-05 06:00", "orders 01-05 06:10");
    }

    @Test
    void aLedgerThatCannotBeWrittenStopsAndRepeatsNothing() throws IOException {
        Files.createDirectories(rig.ledger.resolve("in the way"));
        rig.runs("orders", AT_SIX);

        rig.passUntil("01-05 07:00");

        assertThat(rig.begun()).containsExactly("orders 01-05 06:00");
        assertThat(rig.troubles).isNotEmpty().allMatch(trouble -> trouble.contains("cannot be written"));
    }

    @Test
    void refusesTheLedgerOfALaterRelease() throws IOException {
        Files.writeString(rig.ledger, "{\"version\": 2, \"marks\": {}}");

        assertThatThrownBy(rig::restart).hasMessageContaining("Upgrade Tidemark");
    }

    @Test
    void remembersMissedTimesThroughFailuresRunsByHandAndRestarts() {
        rig.jumpTo("02-01 05:00");
        rig.runs("orders", "0 6 * * *");
        rig.jumpTo("02-01 06:00");

        rig.outcomes.add(Outcome.FAILED);
        rig.jumpTo("02-02 06:00");
        rig.lastSuccess = SchedulerRig.time("02-04 07:00");
        rig.jumpTo("02-04 08:00");
        rig.restart();
        rig.jumpTo("02-05 06:00");
        assertThat(rig.missedSince).isEqualTo(SchedulerRig.time("02-01 06:00"));

        rig.jumpTo("02-06 06:00");
        assertThat(rig.missedSince).isEqualTo(SchedulerRig.time("02-05 06:00"));
    }

    @Test
    void goesOnFromALedgerThatTheFirstReleaseWrote() throws IOException {
        rig.runs("orders", "0 6 * * *");
        Files.writeString(
                rig.ledger,
                "{\"version\":1,\"marks\":{\"orders/run/0 6 * * *\":{\"settled\":\"2026-02-01T06:00:00Z\",\"failures\":0}}}");
        rig.restart();

        rig.jumpTo("02-05 07:00");

        assertThat(rig.missedSince).isEqualTo(SchedulerRig.time("02-01 06:00"));
    }
}
