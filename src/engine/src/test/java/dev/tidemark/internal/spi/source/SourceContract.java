package dev.tidemark.internal.spi.source;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.CheckReport;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.support.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What the engine relies on in every {@link Source}. A subclass gives each test a new, empty set of documents. */
public abstract class SourceContract {
    protected static final Instant START = Instant.parse("2025-03-01T00:00:00Z");
    protected static final Instant NOW = Instant.parse("2025-06-01T00:00:00Z");
    protected static final FieldPath UPDATED_AT = FieldPath.of("updatedAt");
    protected static final FieldPath NUMBER = FieldPath.of("number");

    /**
     * A document with the fields {@code name} (text), {@code number} (an integer) and {@code updatedAt}.
     *
     * @param name also its id, where the source has ids
     * @param updatedAt in whole milliseconds; null to leave the field out
     */
    public record Item(String name, long number, Instant updatedAt) {}

    private final List<Source> opened = new ArrayList<>();

    /** Another source over this test's documents, as another process would make it. The contract closes it. */
    protected abstract Source newSource();

    /** Adds the documents, or replaces those of the same id, and returns when readers can see them. */
    protected abstract void write(List<Item> items);

    /** How {@link #write} stores {@code updatedAt}, as the source should report it. */
    protected abstract CursorKind storedKind();

    @AfterEach
    void closeSources() {
        opened.forEach(Source::close);
    }

    @Test
    void anEmptySourceIsNoError() {
        write(List.of());
        Source source = source();
        Survey survey = source.survey(full(), 10, NOW);

        assertThat(survey.documents()).isZero();
        assertThat(survey.sample()).isEmpty();
        assertThat(source.greatest(cursor(), Times.micros(NOW))).isEmpty();
        assertThat(source.timeline(cursor(), Times.micros(NOW), Ruler.even(10)))
                .allMatch(bucket -> bucket.documents() == 0);
        assertThat(source.split(full(), survey, 4)).isNotEmpty();
        assertThat(read(full(), 4)).isEmpty();
    }

    @Test
    void aFullScanHasEveryDocumentOnceInBatchesOfSimilarSize() {
        List<Item> items = items(600);
        write(items);
        Source source = source();
        Survey survey = source.survey(full(), 20, NOW);
        List<Batch> batches = source.split(full(), survey, 4);
        List<List<Document>> read = readEach(source, full(), batches);

        assertThat(survey.documents()).isEqualTo(600);
        assertThat(batches).hasSizeBetween(3, 6);
        assertThat(batches.stream().mapToLong(Batch::documents).sum()).isBetween(570L, 630L);
        assertThat(read).allSatisfy(batch -> assertThat(batch).hasSizeLessThanOrEqualTo(240));
        assertThat(names(flatten(read))).containsExactlyInAnyOrderElementsOf(itemNames(items));
        assertThat(flatten(read)).extracting(Document::key).doesNotHaveDuplicates();
    }

    @Test
    void valuesArriveAsTheyWereWritten() {
        Instant time = START.plusMillis(123);
        write(List.of(new Item("şehir 名前", 9_007_199_254_740_993L, time)));
        Source.Traits traits = source().traits();

        Document document = read(full(), 1).get(0);

        assertThat(name(document)).isEqualTo("şehir 名前");
        assertThat(NUMBER.find(document.fields())).isEqualTo(new Value.Int(9_007_199_254_740_993L));
        assertThat(cursor().positionIn(document.fields())).isEqualTo(Times.micros(time));
        assertThat(document.id().equals("şehir 名前")).isEqualTo(traits.ownIds());
        assertThat(document.version() != null).isEqualTo(traits.ownVersions());
        assertThat(document.readAt()).isAfterOrEqualTo(NOW);
    }

    @Test
    void onlyAFullScanHasDocumentsThatLackTheCursor() {
        write(List.of(new Item("a", 1, START), new Item("b", 2, null), new Item("c", 3, null)));
        Survey survey = source().survey(full(), 10, NOW);

        assertThat(survey.documents()).isEqualTo(3);
        assertThat(survey.untracked()).isEqualTo(2);
        assertThat(names(read(full(), 2))).containsExactlyInAnyOrder("a", "b", "c");
        assertThat(names(read(Scan.full(null), 2))).containsExactlyInAnyOrder("a", "b", "c");
        assertThat(names(read(startingAt(START), 2))).containsExactly("a");
    }

    @Test
    void aCursorRangeIncludesItsStartAndHasNoEnd() {
        List<Item> items = new ArrayList<>(items(300));
        items.add(new Item("far ahead", 300, Instant.parse("2099-01-01T00:00:00Z")));
        write(items);
        Scan scan = startingAt(items.get(100).updatedAt());

        assertThat(source().survey(scan, 10, NOW).documents()).isEqualTo(201);
        assertThat(names(read(scan, 3))).containsExactlyInAnyOrderElementsOf(itemNames(items.subList(100, 301)));
    }

    @Test
    void documentsThatShareOneCursorValueAreSplitToo() {
        List<Item> items = IntStream.range(0, 400)
                .mapToObj(i -> new Item("tie-" + i, i, START))
                .toList();
        write(items);
        Source source = source();
        Scan scan = startingAt(START);

        List<List<Document>> read = readEach(source, scan, plan(source, scan, 4));

        assertThat(read).allSatisfy(batch -> assertThat(batch).hasSizeLessThanOrEqualTo(200));
        assertThat(names(flatten(read))).containsExactlyInAnyOrderElementsOf(itemNames(items));
    }

    @Test
    void batchesCoverDocumentsWrittenAfterThePlan() {
        write(items(100));
        Source source = source();
        Scan range = startingAt(START.minusSeconds(60));
        List<Batch> fullPlan = plan(source, full(), 3);
        List<Batch> rangePlan = plan(source, range, 3);

        write(List.of(
                new Item("!first", 100, START.minusSeconds(30)),
                new Item("item-50x", 101, START.plusMillis(50_500)),
                new Item("~last", 102, NOW.plusSeconds(60))));

        assertThat(names(flatten(readEach(source, range, rangePlan))))
                .hasSize(103)
                .doesNotHaveDuplicates();
        assertThat(names(flatten(readEach(source, full(), fullPlan))))
                .hasSize(103)
                .doesNotHaveDuplicates();
    }

    @Test
    void otherProcessesReadThePlanFromJsonInParallel() {
        List<Item> items = items(200);
        write(items);
        Source planner = source();
        Scan scan = startingAt(START);
        List<Batch> batches = plan(planner, scan, 4);
        Snapshot snapshot = planner.open(null, NOW);
        Source worker = source();
        ExecutorService threads = Executors.newCachedThreadPool();

        List<CompletableFuture<List<Document>>> reads = batches.stream()
                .map(batch -> CompletableFuture.supplyAsync(
                        () -> readBatch(worker, copy(scan), copy(batch), copy(snapshot)), threads))
                .toList();

        assertThat(names(flatten(reads.stream().map(CompletableFuture::join).toList())))
                .containsExactlyInAnyOrderElementsOf(itemNames(items));
        threads.shutdown();
        planner.release(snapshot);
    }

    @Test
    void aSnapshotThatIsStillAliveIsResumed() {
        write(items(3));
        Source source = source();
        Snapshot first = source.open(null, NOW);

        Snapshot resumed = source().open(first, NOW.plusSeconds(5));

        assertThat(resumed.id()).isEqualTo(first.id());
        source.release(resumed);
    }

    @Test
    void theGreatestPositionIsOneThatADocumentHasReached() {
        write(List.of(
                new Item("a", 1, START),
                new Item("b", 2, START.plusMillis(1_500)),
                new Item("c", 7, Instant.parse("2099-01-01T00:00:00Z")),
                new Item("d", 3, null)));
        Source source = source();
        long second = Times.micros(START.plusMillis(1_500));

        assertThat(source.greatest(cursor(), Times.micros(NOW))).hasValue(second);
        assertThat(source.greatest(cursor(), second)).hasValue(second);
        assertThat(source.greatest(cursor(), second - 1)).hasValue(Times.micros(START));
        assertThat(source.greatest(cursor(), Times.micros(START) - 1)).isEmpty();
        assertThat(source.greatest(new Cursor(NUMBER, CursorKind.SEQUENCE), Long.MAX_VALUE))
                .hasValue(7);
    }

    @Test
    void aSequenceServesAsACursor() {
        List<Item> items = items(50);
        write(items);
        Scan scan = Scan.startingAt(new Cursor(NUMBER, CursorKind.SEQUENCE), 20);

        assertThat(names(read(scan, 2))).containsExactlyInAnyOrderElementsOf(itemNames(items.subList(20, 50)));
    }

    @Test
    void findsHowACursorIsStored() {
        write(items(20));
        Source source = source();

        assertThat(source.cursorKind(UPDATED_AT, null)).contains(storedKind());
        assertThat(source.cursorKind(UPDATED_AT, storedKind())).contains(storedKind());
        assertThat(source.cursorKind(NUMBER, null)).contains(CursorKind.SEQUENCE);
        assertThat(source.cursorKind(FieldPath.of("absent"), null)).isEmpty();
    }

    @Test
    void theSampleIsSpreadOverTheScanAndRepeats() {
        write(items(600));

        List<Document> sample = source().survey(full(), 60, NOW).sample();

        assertThat(sample).hasSizeBetween(40, 60);
        assertThat(names(sample)).doesNotHaveDuplicates();
        assertThat(sample.stream().map(document -> ((Value.Int) NUMBER.find(document.fields())).value() / 200))
                .contains(0L, 1L, 2L);
        assertThat(names(source().survey(full(), 60, NOW).sample())).isEqualTo(names(sample));
    }

    @Test
    void aSmallScanIsSampledWhole() {
        List<Item> items = items(30);
        write(items);

        assertThat(names(source().survey(full(), 100, NOW).sample()))
                .containsExactlyInAnyOrderElementsOf(itemNames(items));
    }

    @Test
    void theTimelineCountsEveryTrackedDocument() {
        List<Item> items = items(120);
        write(items);

        List<Source.Bucket> timeline = source().timeline(cursor(), Times.micros(NOW), Ruler.even(8));

        assertThat(timeline).hasSizeBetween(2, 10);
        assertThat(timeline.stream().mapToLong(Source.Bucket::documents).sum()).isEqualTo(120);
        assertThat(timeline)
                .allSatisfy(bucket -> assertThat(items.stream()
                                .map(item -> Times.micros(item.updatedAt()))
                                .filter(position -> position >= bucket.from() && position < bucket.until()))
                        .hasSize((int) bucket.documents()));
    }

    @Test
    void aScanOfSomeFieldsHasThoseFields() {
        write(items(10));
        Scan scan = new Scan(cursor(), null, true, List.of(NUMBER));

        assertThat(read(scan, 2))
                .extracting(document -> JsonValues.text(NUMBER.find(document.fields())))
                .containsExactlyInAnyOrder("0", "1", "2", "3", "4", "5", "6", "7", "8", "9");
    }

    @Test
    void whatTheSinkThrowsPassesThroughAndIsNotRetried() {
        write(items(10));
        Source source = source();
        Batch batch = plan(source, full(), 1).get(0);
        Snapshot snapshot = source.open(null, NOW);
        TidemarkException failure = CommonCode.SERVICE_ERROR.transientFailure("The upload failed.", null);
        List<Document> delivered = new ArrayList<>();

        assertThatThrownBy(() -> source.read(full(), batch, snapshot, document -> {
                    delivered.add(document);
                    throw failure;
                }))
                .isSameAs(failure);
        assertThat(delivered).hasSize(1);
        source.release(snapshot);
    }

    @Test
    void anInterruptStopsARead() throws Exception {
        write(items(10));
        Source source = source();
        Batch batch = plan(source, full(), 1).get(0);
        Snapshot snapshot = source.open(null, NOW);
        CompletableFuture<TidemarkException.Kind> outcome = new CompletableFuture<>();

        new Thread(() -> {
                    Thread.currentThread().interrupt();
                    try {
                        readBatch(source, full(), batch, snapshot);
                    } catch (TidemarkException e) {
                        outcome.complete(e.kind());
                    } finally {
                        outcome.complete(null);
                    }
                })
                .start();

        assertThat(outcome.get(60, SECONDS)).isEqualTo(TidemarkException.Kind.STOPPED);
        source.release(snapshot);
    }

    @Test
    void checkPassesASoundSourceAndNamesACursorThatNoDocumentHas() {
        write(items(5));
        Source source = source();

        assertThat(source.check(UPDATED_AT)).isNotEmpty().noneMatch(f -> f.outcome() == CheckReport.Outcome.FAILED);
        assertThat(source.check(FieldPath.of("absent")))
                .anyMatch(
                        f -> f.outcome() != CheckReport.Outcome.OK && f.detail().contains("absent"));
    }

    protected final Source source() {
        Source source = newSource();
        opened.add(source);
        return source;
    }

    protected final Cursor cursor() {
        return new Cursor(UPDATED_AT, storedKind());
    }

    protected final Scan full() {
        return Scan.full(cursor());
    }

    protected final Scan startingAt(Instant from) {
        return Scan.startingAt(cursor(), Times.micros(from));
    }

    /** One a second from {@link #START}. */
    protected static List<Item> items(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> new Item("item-" + i, i, START.plusSeconds(i)))
                .toList();
    }

    public static List<Batch> plan(Source source, Scan scan, int count) {
        return source.split(scan, source.survey(scan, 10, NOW), count);
    }

    /** Plans the scan and reads all its batches. */
    public static List<Document> readAll(Source source, Scan scan, int count) {
        return flatten(readEach(source, scan, plan(source, scan, count)));
    }

    public static List<List<Document>> readEach(Source source, Scan scan, List<Batch> batches) {
        Snapshot snapshot = source.open(null, NOW);
        try {
            return batches.stream()
                    .map(batch -> readBatch(source, scan, batch, snapshot))
                    .toList();
        } finally {
            source.release(snapshot);
        }
    }

    public static List<Document> readBatch(Source source, Scan scan, Batch batch, Snapshot snapshot) {
        List<Document> documents = new ArrayList<>();
        source.read(scan, batch, snapshot, documents::add);
        return documents;
    }

    private List<Document> read(Scan scan, int count) {
        return readAll(source(), scan, count);
    }

    private static List<Document> flatten(List<List<Document>> batches) {
        return batches.stream().flatMap(List::stream).toList();
    }

    private static List<String> names(List<Document> documents) {
        return documents.stream().map(SourceContract::name).toList();
    }

    private static String name(Document document) {
        return JsonValues.text(FieldPath.of("name").find(document.fields()));
    }

    private static List<String> itemNames(List<Item> items) {
        return items.stream().map(Item::name).toList();
    }

    private static <T> T copy(T value) {
        return Json.MAPPER.convertValue(
                Json.read(Json.write(value), Object.class), Json.MAPPER.constructType(value.getClass()));
    }
}
