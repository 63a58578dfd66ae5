package dev.tidemark.internal.connector.firestore;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.firestore.WriteBatch;
import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Futures;
import dev.tidemark.internal.connector.firestore.tracking.CountBudget;
import dev.tidemark.internal.connector.firestore.tracking.FirestoreTracker;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.exportfile.ExportReader;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.spi.source.Batch;
import dev.tidemark.internal.spi.source.Extent;
import dev.tidemark.internal.spi.source.Inquiry;
import dev.tidemark.internal.spi.source.Position;
import dev.tidemark.internal.spi.source.Reconciled;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Snapshot;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.spi.source.Tracker;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.support.Words;
import dev.tidemark.testkit.firestore.FirestoreServer;
import dev.tidemark.testkit.firestore.LocalFirestore;
import dev.tidemark.testkit.firestore.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Plays the engine for a tracker, with a table in memory and a warehouse clock that a test can move. */
abstract class Tracked {
    static final Instant LONG_AGO = Instant.parse("2025-06-01T12:00:00Z");
    static final long LOOKBACK = 300_000_000;

    final Fixture fixture;
    final Project project;
    final MemoryTable table = new MemoryTable();
    Supplier<Source> sources;
    Long audit = 0L;
    long countsPerDay = CountBudget.PER_DAY;
    boolean scansWithoutCursor = true;
    boolean scheduled;
    Instant now = Instant.now();
    Position position = Position.NONE;
    Long watermark;
    Runnable beforeReconciling = () -> {};

    /** Of the last run. */
    long reads;

    private Export export;

    Tracked() {
        this(FirestoreServer.shared());
    }

    /** Only our own server tells what it bills. */
    Tracked(LocalFirestore server) {
        fixture = new Fixture(server);
        project = FirestoreServer.shared().project(fixture.project);
        sources = () -> fixture.source("items");
    }

    @BeforeEach
    void readExport(@TempDir Path folder) throws IOException {
        Map<String, String> environment = Map.of("TIDEMARK_HOME", folder.toString());
        export = new ExportReader(Home.find(environment), environment)
                .read(
                        Files.writeString(
                                folder.resolve("items.yaml"),
                                "source: {type: firestore, project: demo-any, collection: items}\ndestination: {type: duckdb, path: a.duckdb, table: items}"));
        table.cursor = new Cursor(FieldPath.of("at"), CursorKind.TIMESTAMP);
    }

    @AfterEach
    void close() {
        fixture.close();
    }

    /** An id that looks like an automatic one. */
    static String id(int number) {
        return Words.digest("item " + number, 20);
    }

    static Map<String, Object> at(long secondsLater) {
        return Map.of("at", Fixture.timestamp(LONG_AGO.plusSeconds(secondsLater)), "n", secondsLater);
    }

    /** A minute apart, so that the lookback holds few. */
    void fill(int count) {
        fixture.write(count, i -> "items/" + id(i), i -> at(60L * i));
    }

    void delete(List<String> paths) {
        for (List<String> some : Iterables.partition(paths, 500)) {
            WriteBatch batch = fixture.client().batch();
            some.forEach(path -> batch.delete(fixture.client().document(path)));
            Futures.getUnchecked(batch.commit());
        }
    }

    void editInPlace(String path) {
        Futures.getUnchecked(fixture.client().document(path).update("edited", System.nanoTime()));
    }

    void pass(Duration time) {
        now = now.plus(time);
    }

    Reconciled run() {
        return run(table.hasRows() ? Inquiry.Reach.CHANGES : Inquiry.Reach.WHOLE);
    }

    Reconciled run(Inquiry.Reach reach) {
        table.begin();
        try (FirestoreSource source = (FirestoreSource) sources.get()) {
            long before = project.billedReads();
            Tracker tracker = tracker(source);
            Cursor cursor = table.cursor;
            Long next = cursor == null
                    ? null
                    : source.greatest(cursor, Times.micros(now)).stream()
                            .boxed()
                            .findFirst()
                            .orElse(null);
            Inquiry inquiry = inquiry(reach);
            Scan scan = Json.read(Json.write(tracker.scan(inquiry, table)), Scan.class);
            Snapshot snapshot = source.open(null, now);
            if (reach != Inquiry.Reach.COUNTS) {
                for (Batch batch : source.split(scan, source.survey(scan, 20, now), 1)) {
                    source.read(scan, batch, snapshot, table::put);
                }
                watermark = next;
            }
            beforeReconciling.run();
            Reconciled result = tracker.reconcile(inquiry, scan, snapshot, table);
            position = result.position();
            reads = project.billedReads() - before;
            return result;
        }
    }

    Tracker.CheckingCost cost(Duration interval) {
        Tracker tracker = tracker((FirestoreSource) sources.get());
        Inquiry inquiry = inquiry(table.hasRows() ? Inquiry.Reach.CHANGES : Inquiry.Reach.WHOLE);
        return tracker.cost(inquiry, tracker.scan(inquiry, table), interval);
    }

    void assertRunMatches() {
        Reconciled result = run();
        assertThat(result.finding()).isEqualTo(new Reconciled.Finding.Matches());
        assertThat(wrongRows()).isEmpty();
        if (result.documents() != null) {
            assertThat(result.documents())
                    .isEqualTo(table.count(List.of(Extent.ALL)).get(0));
        }
    }

    void assertIdle(long mostReads) {
        assertThat(run().finding()).isEqualTo(new Reconciled.Finding.Matches());
        assertThat(table.staged).isEmpty();
        assertThat(table.queries).isZero();
        assertThat(reads).isLessThanOrEqualTo(mostReads);
    }

    /** The keys that are missing, stale or surplus, by a full scan. */
    List<String> wrongRows() {
        Map<String, Long> versions = new TreeMap<>();
        try (Source source = sources.get()) {
            Scan scan = Scan.full(table.cursor).wholeFrom(table.origin);
            source.read(
                    scan,
                    source.split(scan, source.survey(scan, 0, now), 1).get(0),
                    source.open(null, now),
                    document -> versions.put(document.key(), document.version()));
        }
        return Stream.concat(versions.keySet().stream(), table.rows.keySet().stream())
                .distinct()
                .filter(key -> !table.rows.containsKey(key)
                        || !Objects.equals(
                                versions.get(key), table.rows.get(key).version()))
                .toList();
    }

    private Tracker tracker(FirestoreSource source) {
        return source.tracker(
                new FirestoreTracker.Policy(audit, scansWithoutCursor ? Long.MAX_VALUE : 0, countsPerDay));
    }

    private Inquiry inquiry(Inquiry.Reach reach) {
        Scan all = Scan.full(table.cursor).wholeFrom(table.origin);
        long lookback = table.cursor == null || !table.cursor.kind().isTime() ? 0 : LOOKBACK;
        Scan suggested =
                reach == Inquiry.Reach.WHOLE || watermark == null ? all : all.changesFrom(watermark - lookback);
        return new Inquiry(export, reach, position, suggested, watermark, lookback, null, table.origin, scheduled, now);
    }
}
