package dev.tidemark.internal.connector.firestore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Remedy;
import dev.tidemark.internal.connector.firestore.tracking.Audit;
import dev.tidemark.internal.connector.firestore.tracking.ReadBudget;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.spi.source.Inquiry;
import dev.tidemark.internal.spi.source.Position;
import dev.tidemark.internal.spi.source.Reconciled;
import dev.tidemark.internal.spi.source.Reconciled.Finding;
import dev.tidemark.internal.spi.source.TableView;
import dev.tidemark.internal.spi.source.Tracker;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AuditTest extends Tracked {
    private static final int SIZE = 1_000;

    /** What a run reads beside the audit. */
    private static final int COUNTS = 100;

    @Test
    void aSmallCollectionIsCheckedWholeAndTheUserIsTold() {
        audit = null;
        fill(SIZE);
        Instant first = run().auditedSince();
        editInPlace("items/" + id(3));

        Reconciled result = run();

        assertThat(wrongRows()).isEmpty();
        assertThat(table.staged).containsExactly("items/" + id(3));
        assertThat(result.auditedSince()).isAfter(first);
        assertThat(table.events.warningDetails()).singleElement().satisfies(warning -> {
            assertThat(warning.message()).contains("1 edit that did not move the cursor at");
            assertThat(warning.remedies()).containsExactly(Remedy.FOLLOW);
        });
        assertIdle(SIZE + COUNTS);
        assertThat(table.events.warnings()).isEmpty();
    }

    @Test
    void editsThatTheCursorFoundAreNeitherStagedAgainNorBlamed() {
        audit = null;
        scheduled = true;
        fill(SIZE);
        run();
        fixture.write(Map.of("items/" + id(3), Map.of("at", Fixture.timestamp(Instant.now()))));
        pass(Duration.ofHours(1));
        assertRunMatches();

        pass(Duration.ofDays(1));
        assertIdle(SIZE + COUNTS);
        assertThat(reads).isGreaterThan(SIZE);
        assertThat(table.events.warnings()).isEmpty();
    }

    @Test
    void theSchedulerAuditsADocumentAtMostDaily() {
        audit = null;
        scheduled = true;
        fill(SIZE);
        run();

        long total = 0;
        for (int run = 0; run < 12; run++) {
            pass(Duration.ofHours(4));
            run();
            total += reads;
        }

        assertThat(total).isBetween(2L * SIZE, 3L * SIZE);
    }

    @Test
    void aLargerCollectionIsCheckedInTurnsWithinTheBudget() {
        audit = 300L;
        fill(SIZE);
        Instant first = run().auditedSince();
        IntStream.range(0, 10).forEach(i -> editInPlace("items/" + id(90 * i)));

        for (int day = 0; day < 3; day++) {
            assertThat(run().auditedSince()).isEqualTo(first);
            assertThat(reads).isBetween(300L, 300L + COUNTS);
            assertIdle(COUNTS);
            pass(Duration.ofDays(1));
        }

        assertThat(run().auditedSince()).isAfter(first);
        assertThat(wrongRows()).isEmpty();
    }

    @Test
    void itSavesUpToOnePass() {
        audit = 100L;
        fill(SIZE);
        run();
        run();
        editInPlace("items/" + id(3));
        pass(Duration.ofDays(365));

        assertRunMatches();
        assertIdle(COUNTS);
    }

    @Test
    void theDefaultIsAThirtiethOfALargeCollection() {
        Inquiry inquiry = new Inquiry(null, null, Position.NONE, null, null, 0, null, null, false, now);

        assertThat(Audit.budget(inquiry, null, 1_000).left()).isEqualTo(20_000);
        assertThat(Audit.budget(inquiry, null, 3_000_000).left()).isEqualTo(100_000);
    }

    @Test
    void aTableWithNoPositionGetsItsMissingAndStaleRows() {
        audit = null;
        fill(SIZE);
        run();
        editInPlace("items/" + id(3));
        fixture.write(Map.of("items/late", at(5)));
        position = Position.NONE;

        assertRunMatches();
        assertThat(table.events.warnings()).isEmpty();
    }

    @Test
    void itUncoversADeleteThatItsNeighbourCancels() {
        audit = null;
        fill(SIZE);
        run();
        delete(List.of("items/" + id(500)));
        fixture.write(Map.of("items/" + id(500) + "x", at(60 * 500)));

        assertRunMatches();
    }

    @Test
    void whereNothingCanBeCountedInRangesItSavesUpForOneSweep() {
        table.naming = TableView.Naming.NONE;
        table.cursor = new Cursor(FieldPath.of("at"), CursorKind.ISO);
        audit = 400L;
        fixture.write(
                SIZE,
                i -> "items/" + id(i),
                i -> Map.of("at", LONG_AGO.plusSeconds(3_600L * i).toString()));
        run();
        assertThat(run().finding()).isInstanceOf(Finding.Unchecked.class);

        delete(List.of("items/" + id(5)));
        assertThat(run().finding()).isInstanceOf(Finding.Differs.class);
        assertThat(reads).isLessThan(COUNTS);

        pass(Duration.ofDays(2));
        assertRunMatches();
        assertThat(position.toString()).doesNotContain("items/");
    }

    @Test
    void anExportWithoutACursorCanLiveOnCountsAndTheAudit() {
        table.cursor = null;
        scansWithoutCursor = false;
        scheduled = true;
        audit = null;
        fill(SIZE);
        run();
        delete(List.of("items/" + id(5)));
        fixture.write(Map.of("items/new", at(5)));
        assertRunMatches();
        assertIdle(COUNTS);

        editInPlace("items/" + id(3));
        pass(Duration.ofDays(1));
        assertRunMatches();
        assertThat(table.events.warnings()).isEmpty();
    }

    @Test
    void whatAFailedRunSpentIsRemembered() {
        audit = null;
        fill(SIZE);
        run();
        editInPlace("items/" + id(3));

        run();

        assertThat(table.remembered
                        .get("auditBudget", ReadBudget.class)
                        .orElseThrow()
                        .left())
                .isEqualTo(20_000 - SIZE);
    }

    @Test
    void theEstimateIsWhatRunsAreBilled() {
        audit = null;
        fill(SIZE);
        run();
        Tracker.CheckingCost cost = cost(Duration.ofHours(1));

        run();

        assertThat(cost.auditing()).isEqualTo(SIZE);
        assertThat(reads - cost.counting() - cost.auditing()).isBetween(0L, 20L);
        assertThat(cost.monthly()).isEqualTo(720 * cost.counting() + 30 * SIZE);
    }
}
