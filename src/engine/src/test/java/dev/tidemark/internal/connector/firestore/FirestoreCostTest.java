package dev.tidemark.internal.connector.firestore;

import static dev.tidemark.internal.spi.source.SourceContract.plan;
import static dev.tidemark.internal.spi.source.SourceContract.readEach;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.internal.connector.firestore.client.FirestoreChannel;
import dev.tidemark.internal.connector.firestore.client.Replies;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.spi.source.Batch;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Snapshot;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.spi.source.Survey;
import dev.tidemark.testkit.data.Orders;
import dev.tidemark.testkit.firestore.FirestoreServer;
import dev.tidemark.testkit.firestore.Project;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What a source spends in reads, calls and memory, by the server's own count. */
class FirestoreCostTest {
    private static final FieldPath UPDATED_AT = FieldPath.of("updatedAt");
    private static final Cursor CURSOR = new Cursor(UPDATED_AT, CursorKind.TIMESTAMP);
    private static final Cursor ISO = new Cursor(UPDATED_AT, CursorKind.ISO);
    private static final long LOOKBACK = 300_000_000;
    private static final Scan ALL = Scan.full(null);
    private static final Instant NOW = Instant.EPOCH;

    private final Fixture fixture = new Fixture(FirestoreServer.shared());
    private final Project project = FirestoreServer.shared().project(fixture.project);
    private final Source source = fixture.source("orders");

    @AfterEach
    void close() {
        fixture.close();
    }

    @Test
    void aRunWithNothingNewReadsLittleMoreThanItsLookback() {
        project.generateOrders("orders", 1_000_000);

        assertThat(idleRun(CURSOR)).hasSize(301);
        assertThat(project.billedReads()).isEqualTo(source.billedReads()).isLessThanOrEqualTo(301 + 30);
    }

    @Test
    void isoTextInUtcIsNearlyAsCheap() {
        fixture.write(
                2_000,
                i -> "orders/" + i,
                i -> Map.of("updatedAt", Orders.updatedAt(30L * i).toString()));

        assertThat(idleRun(ISO)).hasSize(11);
        assertThat(project.billedReads()).isEqualTo(source.billedReads()).isLessThanOrEqualTo(11 + 80);
    }

    @Test
    void anotherZoneIsNoticedInACrowdedMargin() {
        fixture.write(
                1_000,
                i -> "orders/" + i,
                i -> Map.of(
                        "updatedAt",
                        Orders.updatedAt(60L * i)
                                .atOffset(ZoneOffset.ofHours(i % 5 == 0 ? -8 : 0))
                                .format(DateTimeFormatter.ISO_OFFSET_DATE_TIME)));

        assertThat(idleRun(ISO))
                .extracting(Document::id)
                .containsExactlyInAnyOrder("994", "995", "996", "997", "998", "999");
    }

    @Test
    void theServerCutsAFullScanInOneCall() {
        project.generateOrders("orders", 4_000);
        Survey survey = source.survey(ALL, 0, NOW);
        long calls = project.readCalls();

        List<Batch> batches = source.split(ALL, survey, 8);

        assertThat(project.readCalls() - calls).isEqualTo(1);
        assertThat(readEach(source, ALL, batches))
                .extracting(List::size)
                .hasSize(8)
                .containsOnly(500);
    }

    @Test
    void theServersCutIsNotUsedWhenItFallsInOtherCollections() {
        fixture.write(900, i -> (i < 300 ? "" : "shops/s/") + "orders/" + i, i -> Map.of());

        assertThat(readEach(source, ALL, plan(source, ALL, 3)))
                .hasSize(3)
                .allSatisfy(batch -> assertThat(batch).hasSizeBetween(80, 120));
    }

    @Test
    void aLargeCursorRangeIsPlannedForAFewReadsInAThousand() {
        project.generateOrders("orders", 1_000_000);
        Scan scan = Scan.startingAt(CURSOR, 0);

        List<Batch> batches = source.split(scan, source.survey(scan, 1_000, NOW), 16);

        assertThat(batches)
                .hasSize(16)
                .allSatisfy(batch -> assertThat(batch.documents()).isBetween(52_000L, 73_000L));
        assertThat(batches.get(3).until())
                .isEqualTo(batches.get(4).from())
                .isGreaterThan(batches.get(3).from());
        assertThat(project.billedReads()).isEqualTo(source.billedReads()).isLessThan(8_000);
        assertThat(project.readCalls()).isLessThan(400);
    }

    @Test
    void aCountThatWouldTakeTooLongIsMadeInParts() {
        project.generateOrders("orders", 5_000);

        Survey survey = fixture.source("orders", FirestoreChannel.PATIENCE, 700).survey(Scan.full(CURSOR), 0, NOW);

        assertThat(survey.documents()).isEqualTo(5_000);
        assertThat(survey.untracked()).isZero();
    }

    @Test
    void largeDocumentsComeInSmallPagesAndASmallSample() {
        String text = "x".repeat(900_000);
        IntStream.range(0, 80).forEach(i -> fixture.write(Map.of("orders/" + i, Map.of("text", text))));
        Survey survey = source.survey(ALL, 1_000, NOW);
        Batch batch = source.split(ALL, survey, 1).get(0);
        Snapshot snapshot = source.open(null, NOW);
        long billed = project.billedReads();
        List<Long> ahead = new ArrayList<>();

        source.read(ALL, batch, snapshot, document -> ahead.add(project.billedReads() - billed - ahead.size()));

        assertThat(survey.documents()).isEqualTo(80);
        assertThat(survey.sample()).hasSize(Survey.SAMPLE_BYTES / 900_100);
        assertThat(ahead).hasSize(80).allMatch(documents -> documents <= 19);
        assertThat(project.readCalls()).isGreaterThan(80 / 19);
    }

    @Test
    void aSlowReaderLosesNothingWhenSmallDocumentsTurnLarge() {
        String text = "x".repeat(900_000);
        fixture.write(400, i -> "orders/a" + i, i -> Map.of());
        IntStream.range(0, 30).forEach(i -> fixture.write(Map.of("orders/b" + i, Map.of("text", text))));
        Batch batch = source.split(ALL, source.survey(ALL, 0, NOW), 1).get(0);
        Snapshot snapshot = source.open(null, NOW);
        long billed = project.billedReads();
        List<String> ids = new ArrayList<>();

        source.read(ALL, batch, snapshot, document -> {
            ids.add(document.id());
            if (ids.size() == 400) {
                await().until(() -> project.billedReads() - billed > 400 + Replies.MOST_WAITING_BYTES / text.length());
            }
        });

        assertThat(ids).hasSize(430).doesNotHaveDuplicates();
        assertThat(fixture.retried).isEmpty();
    }

    private List<Document> idleRun(Cursor cursor) {
        source.cursorKind(UPDATED_AT, cursor.kind());
        Scan scan =
                Scan.startingAt(cursor, source.greatest(cursor, Long.MAX_VALUE).orElseThrow() - LOOKBACK);
        List<Batch> batches = source.split(scan, source.survey(scan, 20, NOW), 1);
        return readEach(source, scan, batches).get(0);
    }
}
