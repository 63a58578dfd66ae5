package dev.tidemark.internal.connector.firestore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.internal.connector.firestore.FirestoreSettings.Condition;
import dev.tidemark.internal.connector.firestore.tracking.CountBudget;
import dev.tidemark.internal.connector.firestore.tracking.NameAxis;
import dev.tidemark.internal.connector.firestore.tracking.ReadBudget;
import dev.tidemark.internal.connector.firestore.tracking.TableCounts;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.spi.source.Inquiry;
import dev.tidemark.internal.spi.source.Reconciled.Finding;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.TableView;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What counts find with the audit switched off, and what that is billed. */
class CountingTest extends Tracked {
    private static final int SIZE = 3_000;

    @ParameterizedTest
    @EnumSource(
            value = TableView.Naming.class,
            names = {"KEY", "ID"})
    void findsDeletesLateArrivalsAndDocumentsWithoutACursor(TableView.Naming naming) {
        table.naming = naming;
        fill(SIZE);
        run();
        assertIdle(100);

        delete(every(300));
        fixture.write(10, i -> "items/" + id(-1 - i), i -> at(7_001L * i));
        fixture.write(10, i -> "items/" + id(-100 - i), i -> Map.of());

        assertRunMatches();
        assertThat(reads).isLessThan(SIZE * 3 / 4);
        assertIdle(100);
    }

    @Test
    void oneDeleteCostsAFewReads() {
        fill(SIZE);
        run();
        delete(List.of("items/" + id(77)));

        assertRunMatches();
        assertThat(reads).isLessThan(160);
    }

    @Test
    void neighboursByNameAreToldApartByCursor() {
        fill(SIZE);
        run();

        delete(List.of("items/" + id(7), "items/" + id(1_500)));
        fixture.write(Map.of("items/" + id(7) + "x", at(100_000), "items/" + id(1_500) + "x", Map.of()));

        assertRunMatches();
    }

    @Test
    void aDocumentThatLosesItsCursorKeepsItsRow() {
        fill(SIZE);
        run();
        fixture.write(Map.of("items/" + id(7), Map.of("n", 1), "items/" + id(2_000), at(5)));

        assertRunMatches();
    }

    @ParameterizedTest
    @ValueSource(ints = {100, 131, 162, 1_000})
    void aPairThatCancelsInBothOrdersIsFoundWithinThreeRuns(int deleted) {
        fixture.write(SIZE, i -> "items/" + (10_000 + 2 * i), i -> at(120L * i));
        run();
        int inserted = deleted + (int) TableCounts.cellSize(SIZE, new NameAxis(null, "", false));
        delete(List.of("items/" + (10_000 + 2 * deleted)));
        fixture.write(Map.of("items/" + (10_001 + 2 * inserted), at(120L * inserted + 60)));

        IntStream.range(0, 3).forEach(i -> run());

        assertThat(wrongRows()).isEmpty();
    }

    @Test
    void manyPairsInSequentialIdsAreAllFound() {
        fixture.write(SIZE, i -> "items/" + (10_000 + 2 * i), i -> at(120L * i));
        run();
        delete(IntStream.range(0, 40)
                .mapToObj(i -> "items/" + (10_000 + 2 * 53 * i))
                .toList());
        fixture.write(40, i -> "items/" + (10_001 + 2 * 71 * i), i -> at(120L * 71 * i + 60));

        assertRunMatches();
    }

    @Test
    void aQuietBurstIsNotReadAgainUnlessItsCountChanges() {
        fixture.write(SIZE, i -> "items/" + id(i), i -> at(i % 60));
        run();
        assertIdle(150);

        fixture.write(Map.of("items/new", at(61)));
        assertRunMatches();
        assertThat(reads).isLessThan(150);
        assertIdle(150);
    }

    @Test
    void aLookbackThatHasNotRunOutIsReadButNotStagedAgain() {
        Instant recent = Instant.now().minusSeconds(60);
        fixture.write(50, i -> "items/" + id(i), i -> Map.of("at", Fixture.timestamp(recent)));
        run();
        editInPlace("items/" + id(1));

        assertRunMatches();
        assertThat(table.staged).containsExactly("items/" + id(1));
    }

    @Test
    void aWatermarkAheadOfFirestoresClockHidesNoEdit() {
        fill(100);
        fixture.write(Map.of("items/ahead", Map.of("at", Fixture.timestamp(now.plus(Duration.ofDays(1))))));
        pass(Duration.ofDays(2));
        run();
        countsPerDay = 0;
        fixture.write(Map.of("items/" + id(1), Map.of("at", Fixture.timestamp(Instant.now()))));

        run();

        assertThat(wrongRows()).isEmpty();
    }

    @Test
    void writesDuringARunAreLeftToTheNext() {
        fill(SIZE);
        run();
        beforeReconciling = () -> fixture.write(20, i -> "items/new" + i, i -> at(60L * SIZE));
        assertIdle(100);

        beforeReconciling = () -> {};
        assertRunMatches();
    }

    @Test
    void aRunThatOutlastsItsReadTimeCountsThePresent() {
        fill(300);
        run();
        delete(every(100));
        beforeReconciling = project::expireReadTimes;

        assertRunMatches();
    }

    @ParameterizedTest
    @ValueSource(strings = {"==", ">="})
    void findsDocumentsThatLeaveOrJoinAFilter(String operator) {
        sources = () -> fixture.source("items", new Condition(FieldPath.of("paid"), operator, new Value.Int(1)));
        fixture.write(
                600,
                i -> "items/" + id(i),
                i -> Map.of("paid", i % 2, "at", at(60L * i).get("at")));
        run();
        fixture.write(Map.of(
                "items/" + id(1), Map.of("paid", 0, "at", at(60).get("at")),
                "items/" + id(400), Map.of("paid", 1, "at", at(24_000).get("at"))));

        assertRunMatches();
        assertIdle(100);
    }

    @ParameterizedTest
    @EnumSource(value = Names.class, mode = EnumSource.Mode.EXCLUDE, names = "CYRILLIC")
    void findsDeletesHoweverDocumentsAreNamed(Names names) {
        sources = () -> names.source(fixture);
        fixture.write(Names.COUNT, names::path, i -> at(60L * i));
        run();
        delete(List.of(names.path(2), names.path(130), names.path(270)));

        assertRunMatches();
        assertIdle(100);
    }

    @Test
    void aFewStraysUnderAWildcardAreLearntOnce() {
        sources = () -> fixture.source("shops/{shop}/items");
        fixture.write(
                600, i -> "shops/s" + i % 9 + (i % 50 == 0 ? "/returns/r" : "") + "/items/" + i, i -> at(60L * i));
        run();
        assertRunMatches();
        assertIdle(100);

        delete(List.of("shops/s1/items/1", "shops/s5/returns/r/items/50"));
        assertRunMatches();
    }

    @Test
    void manyStraysLeaveTheCollectionUncheckedAndAreNotReadAgain() {
        sources = () -> fixture.source("shops/{shop}/items");
        fixture.write(
                SIZE, i -> "shops/s" + i % 9 + (i % 2 == 0 ? "/returns/r" : "") + "/items/" + i, i -> at(60L * i));
        run();

        assertThat(run().finding()).isInstanceOf(Finding.Unchecked.class);
        assertThat(wrongRows()).isEmpty();
        assertThat(run().finding()).isInstanceOf(Finding.Unchecked.class);
        assertThat(reads).isLessThan(30);
    }

    @Test
    void maskedNamesAreCountedByCursorAndNeverSaved() {
        table.naming = TableView.Naming.NONE;
        fill(SIZE);
        run();
        delete(every(700));
        fixture.write(Map.of("items/late", at(60_000)));

        assertRunMatches();
        assertIdle(100);
        assertThat(position.toString()).doesNotContain("items/");
    }

    @Test
    void withMaskedNamesALostCursorEndsNoRow() {
        table.naming = TableView.Naming.NONE;
        fill(300);
        run();
        fixture.write(Map.of("items/" + id(7), Map.of()));

        assertThat(run().finding()).isInstanceOf(Finding.Differs.class);
        assertThat(table.rows).hasSize(300);

        audit = null;
        assertRunMatches();
    }

    @Test
    void aTableThatBeganLaterIsComparedFromThere() {
        table.origin = Times.micros(LONG_AGO.plusSeconds(60 * 200));
        fill(600);
        run();
        delete(List.of("items/" + id(10), "items/" + id(300)));
        fixture.write(Map.of("items/before", at(5), "items/after", at(60 * 500), "items/none", Map.of()));

        assertRunMatches();
        assertThat(table.rows).hasSize(400).containsKey("items/after");
    }

    @Test
    void aMissingIndexLeavesTheRunUncheckedWithItsRemedy() {
        fill(1_200);
        run();
        project.admin().useEnterprise();
        sources.get().check(FieldPath.of("at")).stream()
                .filter(finding -> finding.remedy().contains("field-path=at,"))
                .forEach(finding -> project.admin().createIndex(finding.remedy()));
        audit = null;

        assertThat(run().finding())
                .isInstanceOfSatisfying(
                        Finding.Unchecked.class,
                        unchecked -> assertThat(unchecked.reason()).contains("gcloud firestore indexes"));
    }

    @Test
    void aSpentBudgetCountsInTurns() {
        fill(SIZE);
        run();
        countsPerDay = 12;
        delete(List.of("items/" + id(5)));

        assertThat(run().finding()).isInstanceOf(Finding.Unchecked.class);
        run();
        assertThat(reads).isLessThan(15);
        for (int day = 0; day < 4; day++) {
            pass(Duration.ofDays(1));
            run();
        }
        assertThat(wrongRows()).isEmpty();
    }

    @Test
    void aCountThatTimesOutIsSplit() {
        project.generateOrders("orders", 20_000);
        project.timeOutCountsBeyond(3_000);

        assertThat(fixture.source("orders").survey(Scan.full(null), 0, now).documents())
                .isEqualTo(20_000);
        assertThat(fixture.retried).isEmpty();
    }

    @Test
    void aBulkImportIsNoCostOfCountingUnlessTheRunFails() {
        fill(100);
        run();
        fixture.write(SIZE, i -> "items/" + id(-1 - i), i -> Map.of());

        assertRunMatches();

        assertThat(position.get("countBudget", ReadBudget.class).orElseThrow().left())
                .isGreaterThan(CountBudget.PER_DAY - 500);
        assertThat(table.remembered
                        .get("countBudget", ReadBudget.class)
                        .orElseThrow()
                        .left())
                .isLessThan(CountBudget.PER_DAY - SIZE);
    }

    @Test
    void aFollowersCountReadsOnlyWhatDiffers() {
        audit = null;
        fill(SIZE);
        run();
        delete(List.of("items/" + id(5)));

        assertThat(run(Inquiry.Reach.COUNTS).finding()).isEqualTo(new Finding.Matches());
        assertThat(reads).isLessThan(160);
        assertThat(wrongRows()).isEmpty();
    }

    private static List<String> every(int step) {
        return IntStream.range(0, SIZE / step)
                .mapToObj(i -> "items/" + id(i * step))
                .toList();
    }
}
