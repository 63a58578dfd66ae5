package dev.tidemark.internal.connector.firestore;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.firestore.Blob;
import com.google.cloud.firestore.FieldValue;
import com.google.cloud.firestore.GeoPoint;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.connector.firestore.FirestoreSettings.Condition;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.spi.source.Batch;
import dev.tidemark.internal.spi.source.Catalog;
import dev.tidemark.internal.spi.source.Ruler;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Snapshot;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.spi.source.SourceContract;
import dev.tidemark.internal.spi.source.Survey;
import dev.tidemark.testkit.firestore.LocalFirestore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The contract for sources, and what a Firestore source owes beyond it, on any local Firestore. */
abstract class FirestoreContract extends SourceContract {
    final Fixture fixture;

    FirestoreContract(LocalFirestore firestore) {
        fixture = new Fixture(firestore);
    }

    @AfterEach
    void closeFixture() {
        fixture.close();
    }

    @Override
    protected Source newSource() {
        return fixture.source("items");
    }

    @Override
    protected void write(List<Item> items) {
        fixture.write(items.size(), i -> "items/" + items.get(i).name(), i -> {
            Item item = items.get(i);
            return item.updatedAt() == null
                    ? Map.of("name", item.name(), "number", item.number())
                    : Map.of(
                            "name",
                            item.name(),
                            "number",
                            item.number(),
                            "updatedAt",
                            Fixture.timestamp(item.updatedAt()));
        });
    }

    @Override
    protected CursorKind storedKind() {
        return CursorKind.TIMESTAMP;
    }

    @Test
    void everyTypeOfValueArrives() {
        Map<String, Object> fields = new HashMap<>();
        fields.put("nothing", null);
        fields.put("flag", true);
        fields.put("least", Long.MIN_VALUE);
        fields.put("code", "000123");
        fields.put("nan", Double.NaN);
        fields.put("odd", List.of(Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, 3.0));
        fields.put("time", Fixture.timestamp(Instant.parse("1969-12-31T23:59:59.000001Z")));
        fields.put("bytes", Blob.fromBytes(new byte[] {0, -1}));
        fields.put("owner", fixture.client().document("users/u1"));
        fields.put("place", new GeoPoint(10, 120));
        fields.put("vector", FieldValue.vector(new double[] {1, 0.5}));
        fields.put("nested", Map.of("a.b", Arrays.asList(Map.of("q", 1), null), "empty", Map.of()));
        fixture.write(Map.of("items/all", fields));

        Document document = readAll(source(), Scan.full(null), 1).get(0);

        assertThat(document.key()).isEqualTo("items/all");
        assertThat(document.fields().fields())
                .containsOnly(
                        Map.entry("nothing", Value.NULL),
                        Map.entry("flag", new Value.Bool(true)),
                        Map.entry("least", new Value.Int(Long.MIN_VALUE)),
                        Map.entry("code", new Value.Text("000123")),
                        Map.entry("nan", new Value.Real(Double.NaN)),
                        Map.entry("odd", reals(Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, 3)),
                        Map.entry("time", new Value.Time(Instant.parse("1969-12-31T23:59:59.000001Z"))),
                        Map.entry("bytes", new Value.Bytes("AP8=")),
                        Map.entry("owner", new Value.Text("users/u1")),
                        Map.entry("place", new Value.Point(10, 120)),
                        Map.entry("vector", reals(1, 0.5)),
                        Map.entry("nested", JsonValues.parse("{\"a.b\":[{\"q\":1},null],\"empty\":{}}")));
    }

    @Test
    void anEditChangesTheVersion() {
        write(List.of(new Item("a", 1, START)));
        Document first = readAll(source(), full(), 1).get(0);
        write(List.of(new Item("a", 2, START)));
        Document second = readAll(source(), full(), 1).get(0);

        assertThat(second.version()).isGreaterThan(first.version());
        assertThat(second.readAt()).isAfter(first.readAt());
    }

    @Test
    void aNamedDatabaseIsReadApartFromTheDefaultOne() {
        write(items(1));
        LocalFirestore.write(fixture.client("archive"), Map.of("items/old", Map.of("number", 1)));
        Source archive = fixture.source(new FirestoreSettings(fixture.server("archive"), "items", false, List.of()));

        assertThat(keys(archive, full())).containsExactly("items/old");
    }

    @Test
    void wildcardsSelectByPathAndBecomeFields() {
        writeOrders();
        Source source = fixture.source("shops/{shop}/orders");

        for (Scan scan :
                List.of(full(), startingAt(START), new Scan(null, null, true, List.of(FieldPath.of("{shop}"))))) {
            assertThat(readAll(source, scan, 2))
                    .extracting(document -> document.key() + " "
                            + JsonValues.text(FieldPath.of("{shop}").find(document.fields())))
                    .containsExactly("shops/s1/orders/o1 s1", "shops/s2/orders/o1 s2");
        }
        Survey survey = source.survey(full(), 10, NOW);
        assertThat(survey.documents()).isEqualTo(2);
        assertThat(survey.untracked()).isZero();
        assertThat(survey.warnings())
                .map(Warning::message)
                .singleElement()
                .asString()
                .contains("Other collections named orders");
        assertThat(source.greatest(cursor(), Times.micros(NOW))).hasValue(Times.micros(START.plusSeconds(1)));
    }

    @Test
    void pathsAndGroupsSelectTheirOwnDocuments() {
        writeOrders();

        assertThat(keys(fixture.source("orders"), full())).containsExactly("orders/o1");
        assertThat(keys(fixture.source("shops/s1/orders"), startingAt(START))).containsExactly("shops/s1/orders/o1");
        assertThat(keys(fixture.source("shops/s1/returns/{return}/orders"), full()))
                .containsExactly("shops/s1/returns/r1/orders/o1");
        assertThat(keys(fixture.source("shops/s1/returns/{return}/orders"), startingAt(START)))
                .containsExactly("shops/s1/returns/r1/orders/o1");
        assertThat(keys(fixture.source("shops/{shop}/returns/r2/orders"), full()))
                .isEmpty();
        assertThat(readAll(fixture.source("shops/{shop}/returns/{return}/orders"), full(), 1)
                        .get(0)
                        .fields()
                        .fields())
                .containsEntry("{shop}", new Value.Text("s1"))
                .containsEntry("{return}", new Value.Text("r1"));
        assertThat(keys(fixture.group("orders"), startingAt(START))).hasSize(6).doesNotHaveDuplicates();
    }

    @Test
    void aStoredFieldWithTheNameOfAWildcardIsKept() {
        fixture.write(Map.of("shops/s1/orders/o1", Map.of("{shop}", 7)));

        assertThat(readAll(fixture.source("shops/{shop}/orders"), full(), 1)
                        .get(0)
                        .fields()
                        .fields())
                .isEqualTo(Map.of("{shop}", new Value.Text("s1"), "{shop}_", new Value.Int(7)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            n        | ==                 | 2                             | b
            n        | !=                 | 2                             | a c
            n        | <                  | 2                             | a
            n        | <=                 | 2.5                           | a b
            n        | >                  | 2                             | c
            n        | >=                 | 2                             | b c
            n        | in                 | [1,3]                         | a c
            n        | not-in             | [1,3]                         | b
            tags     | array-contains     | "x"                           | a b
            tags     | array-contains-any | ["y","z"]                     | b c
            note     | ==                 | null                          | a
            note     | !=                 | null                          | b
            o.şe hir | ==                 | true                          | c
            o        | ==                 | {"şe hir":true}               | c
            owner    | ==                 | {"reference":"users/u1"}      | b
            """)
    void whereNarrowsFullScansAndCursorRanges(String field, String operator, String json, String ids) {
        Object time = Fixture.timestamp(START);
        Map<String, Object> a = new HashMap<>(Map.of("n", 1, "tags", List.of("x"), "updatedAt", time));
        a.put("note", null);
        fixture.write(Map.of(
                "items/a", a,
                "items/b",
                        Map.of(
                                "n",
                                2,
                                "tags",
                                List.of("x", "y"),
                                "note",
                                "",
                                "owner",
                                fixture.client().document("users/u1"),
                                "updatedAt",
                                time),
                "items/c", Map.of("n", 3, "tags", List.of("z"), "o", Map.of("şe hir", true), "updatedAt", time)));
        Source source =
                fixture.source("items", new Condition(FieldPath.parse(field), operator, JsonValues.parse(json)));

        for (Scan scan : List.of(full(), startingAt(START))) {
            assertThat(readAll(source, scan, 2)).extracting(Document::id).containsExactly(ids.split(" ", -1));
        }
    }

    @Test
    void whereMayBoundTheCursorItself() {
        write(items(100));
        Source source = fixture.source("items", new Condition(UPDATED_AT, "<", new Value.Time(START.plusSeconds(60))));

        assertThat(keys(source, startingAt(START.plusSeconds(10)))).hasSize(50).doesNotHaveDuplicates();
        assertThat(source.greatest(cursor(), Times.micros(NOW))).hasValue(Times.micros(START.plusSeconds(59)));
    }

    @Test
    void aScanThatProvesAbsenceKeepsADocumentThatMovesBetweenBatches() {
        write(items(40));
        Source source = fixture.source("items", new Condition(NUMBER, ">=", new Value.Int(0)));
        Scan scan = new Scan(null, null, true, null);
        List<Batch> batches = plan(source, scan, 2);
        Snapshot snapshot = source.open(null, NOW);

        List<Document> read = new ArrayList<>(readBatch(source, scan, batches.get(0), snapshot));
        write(List.of(new Item("item-39", 0, START)));
        read.addAll(readBatch(source, scan, batches.get(1), snapshot));

        assertThat(read).extracting(Document::id).hasSize(40).doesNotHaveDuplicates();
    }

    @Test
    void aCursorOfAnotherTypeCannotBeTracked() {
        fixture.write(Map.of(
                "items/a", Map.of("updatedAt", Fixture.timestamp(START)),
                "items/b", Map.of(),
                "items/c", Collections.singletonMap("updatedAt", null),
                "items/d", Map.of("updatedAt", "2025-01-01")));
        Source source = source();

        assertThat(source.cursorKind(UPDATED_AT, null)).contains(CursorKind.TIMESTAMP);
        assertThat(keys(source, full())).hasSize(4);
        assertThat(source.survey(full(), 10, NOW).untracked()).isEqualTo(3);
        assertThat(source.survey(full(), 1, NOW).untracked()).isEqualTo(3);
        assertThat(keys(source, startingAt(Instant.EPOCH))).containsExactly("items/a");
    }

    @ParameterizedTest
    @EnumSource
    void everyKindOfCursorWorksInANestedField(CursorKind kind) {
        IntFunction<Instant> time = i -> START.plusMillis(250L * i);
        IntFunction<Object> stored = i -> switch (kind) {
            case TIMESTAMP -> Fixture.timestamp(time.apply(i));
            case ISO -> time.apply(i).toString();
            case EPOCH_SECONDS ->
                i % 4 == 0
                        ? (Object) time.apply(i).getEpochSecond()
                        : (Object) ((double) time.apply(i).toEpochMilli() / 1000);
            case EPOCH_MILLIS -> time.apply(i).toEpochMilli();
            case SEQUENCE -> i - 50;
        };
        IntFunction<Long> position = i -> kind.isTime() ? Times.micros(time.apply(i)) : i - 50L;
        fixture.write(79, i -> "items/" + i, i -> Map.of("meta", Map.of("changed `at`", stored.apply(i))));
        Cursor cursor = new Cursor(FieldPath.of("meta", "changed `at`"), kind);
        Source source = source();

        assertThat(source.cursorKind(cursor.field(), null)).contains(kind);
        assertThat(source.greatest(cursor, Long.MAX_VALUE)).hasValue(position.apply(78));
        assertThat(source.timeline(cursor, Long.MAX_VALUE, Ruler.even(5)).stream()
                        .mapToLong(Source.Bucket::documents)
                        .sum())
                .isEqualTo(79);
        assertThat(source.survey(Scan.full(cursor), 20, NOW).warnings()).isEmpty();
        assertThat(readAll(source, new Scan(cursor, position.apply(21), false, List.of()), 3))
                .extracting(document -> Integer.valueOf(document.id()))
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(21, 79).boxed().toList());
    }

    @Test
    void isoTextInAnyZoneIsSelectedByItsTime() {
        Map<String, String> texts = Map.of(
                "west", "2025-03-01T00:30:00-12:00",
                "east", "2025-03-02T02:10:00+14:00",
                "spaced", "2025-03-01 12:00:00",
                "day", "2025-03-02",
                "earlyEast", "2025-03-01T14:00:00+03:00",
                "early", "2025-03-01T11:59:59.999Z",
                "ahead", "2025-03-02T08:00:00-08:00",
                "noTime", "25/03/2025");
        texts.forEach((id, text) -> fixture.write(Map.of("items/" + id, Map.of("updatedAt", text))));
        Cursor cursor = new Cursor(UPDATED_AT, CursorKind.ISO);
        Scan range = Scan.startingAt(cursor, Times.micros(Instant.parse("2025-03-01T12:00:00Z")));
        Source source = source();

        assertThat(readAll(source, range, 2))
                .extracting(Document::id)
                .containsExactlyInAnyOrder("west", "east", "spaced", "day", "ahead");
        assertThat(source.greatest(cursor, Times.micros(Instant.parse("2025-03-01T13:00:00Z"))))
                .hasValue(Times.micros(Instant.parse("2025-03-01T12:30:00Z")));
        assertThat(source.survey(Scan.full(cursor), 10, NOW).untracked()).isEqualTo(1);
        for (Scan scan : List.of(range, Scan.full(cursor))) {
            assertThat(source.survey(scan, 10, NOW).warnings())
                    .map(Warning::message)
                    .singleElement()
                    .asString()
                    .contains("not time order");
        }
    }

    @Test
    void secondsAmongMillisecondsAreReported() {
        fixture.write(
                3, i -> "items/" + i, i -> Map.of("updatedAt", i == 0 ? START.getEpochSecond() : START.toEpochMilli()));

        assertThat(source().survey(Scan.full(new Cursor(UPDATED_AT, CursorKind.EPOCH_MILLIS)), 10, NOW)
                        .warnings())
                .map(Warning::message)
                .singleElement()
                .asString()
                .contains("epochSeconds", "not time order");
    }

    @Test
    void aProjectionLeavesOutOtherFieldsAndReachesIntoArrays() {
        fixture.write(Map.of("items/a", Map.of("lines", List.of(Map.of("sku", "x")), "large", "y")));
        Scan scan = new Scan(null, null, true, List.of(FieldPath.of("lines", "sku"), FieldPath.ID));

        assertThat(JsonValues.json(readAll(source(), scan, 1).get(0).fields()))
                .isEqualTo("{\"lines\":[{\"sku\":\"x\"}]}");
        assertThat(readAll(source(), new Scan(null, null, true, List.of()), 1))
                .singleElement()
                .satisfies(document -> {
                    assertThat(document.fields().fields()).isEmpty();
                    assertThat(document.version()).isPositive();
                });
    }

    @ParameterizedTest
    @EnumSource
    void namesOfAnyShapeAreCutEvenly(Names names) {
        fixture.write(Names.COUNT, names::path, i -> Map.of());
        Source source = names.source(fixture);

        List<List<Document>> batches = readEach(source, Scan.full(null), plan(source, Scan.full(null), 5));

        assertThat(batches).hasSize(5).allSatisfy(batch -> assertThat(batch).hasSizeBetween(48, 72));
        assertThat(batches.stream().flatMap(List::stream).map(Document::key))
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, Names.COUNT).mapToObj(names::path).toList());
        assertThat(source.billedReads() - Names.COUNT)
                .as("reads spent on planning")
                .isLessThan(200);
    }

    @Test
    void aMisspeltCollectionIsEmptyAndTheNearestIsNamed() {
        writeOrders();

        assertThat(fixture.source("shop/{shop}/orders").survey(full(), 10, NOW).warnings())
                .map(Warning::message)
                .containsExactly(
                        "The collection shop/{shop}/orders has no documents. The nearest name to shop is shops.");
    }

    @Test
    void theCatalogListsCollectionsAndWhatLiesUnderMissingParents() {
        writeOrders();

        try (Catalog catalog = new FirestoreCatalog(fixture.server("(default)"), Fixture.NO_SECRETS, fixture.retries)) {
            assertThat(catalog.list())
                    .extracting(entry -> entry.name() + " " + entry.documents())
                    .containsExactly("depots 0", "orders 1", "shops 0", "shops2 0");
            assertThat(catalog.children("shops"))
                    .extracting(Catalog.Entry::name)
                    .containsExactly("shops/{shop}/orders", "shops/{shop}/returns");
            assertThat(catalog.children("depots"))
                    .containsExactly(new Catalog.Entry("depots/{depot}/orders", "subcollection", 1L));
            assertThat(catalog.children("shops/{shop}/returns"))
                    .extracting(Catalog.Entry::name)
                    .containsExactly("shops/{shop}/returns/{return}/orders");
            assertThat(catalog.children("shops/s2/orders")).isEmpty();
        }
    }

    @Test
    void aWildcardMayStandForACollection() {
        writeOrders();

        assertThat(keys(fixture.source("{kind}/{owner}/orders"), Scan.full(null)))
                .containsExactlyInAnyOrder(
                        "depots/d1/orders/o1", "shops/s1/orders/o1", "shops/s2/orders/o1", "shops2/s1/orders/o1");
        fixture.write(Map.of("shops/s1", Map.of(), "shops/s1/returns/r1", Map.of(), "shops/s10/orders/o1", Map.of()));
        assertThat(keys(fixture.source("shops/{shop}/{list}"), Scan.full(null)))
                .containsExactlyInAnyOrder(
                        "shops/s1/orders/o1", "shops/s1/returns/r1", "shops/s10/orders/o1", "shops/s2/orders/o1");
        assertThat(readAll(fixture.source("shops/s1/{list}"), Scan.full(null), 2))
                .extracting(document -> document.fields().fields().get("{list}"))
                .containsExactlyInAnyOrder(new Value.Text("orders"), new Value.Text("returns"));
    }

    @Test
    void patternsAreExpandedAndARareSubcollectionIsFound() {
        writeOrders();
        fixture.write(300, i -> "users/u" + (1000 + i), i -> Map.of());
        fixture.write(
                Map.of("users/u1299/badges/b1", Map.of(), "users/zz/keys/k1/uses/1", Map.of(), "{oops}/1", Map.of()));

        try (Catalog catalog = new FirestoreCatalog(fixture.server("(default)"), Fixture.NO_SECRETS, fixture.retries)) {
            Catalog.Expansion all =
                    catalog.expand(List.of("**", "depots/{d}/orders"), name -> name.startsWith("shops"), true);
            assertThat(all.names())
                    .containsExactly(
                            "depots",
                            "depots/{d}/orders",
                            "orders",
                            "shops",
                            "shops2",
                            "users",
                            "users/{user}/badges",
                            "users/{user}/keys",
                            "users/{user}/keys/{key}/uses");
            assertThat(all.search().complete()).isTrue();
            assertThat(all.search().summary()).contains("307 documents in 7 collections", "every document");
            assertThat(all.warnings()).singleElement().asString().contains("{oops} is left out");

            Catalog.Expansion quick =
                    catalog.expand(List.of("shop*/**", "shops/s1/*", "users/*/later"), name -> false, false);
            assertThat(quick.names())
                    .containsExactly("shops", "shops/s1/orders", "shops/s1/returns", "shops2", "users/{user}/later");
            assertThat(quick.search()).isNull();
        }
    }

    private void writeOrders() {
        List<String> paths = List.of(
                "shops/s1/orders/o1",
                "shops/s2/orders/o1",
                "depots/d1/orders/o1",
                "orders/o1",
                "shops/s1/returns/r1/orders/o1",
                "shops2/s1/orders/o1");
        fixture.write(paths.size(), paths::get, i -> Map.of("updatedAt", Fixture.timestamp(START.plusSeconds(i))));
    }

    private static List<String> keys(Source source, Scan scan) {
        return readAll(source, scan, 2).stream().map(Document::key).toList();
    }

    private static Value reals(double... numbers) {
        return new Value.Array(
                Arrays.stream(numbers).<Value>mapToObj(Value.Real::new).toList());
    }
}
