package dev.tidemark.internal.connector.elasticsearch;

import static dev.tidemark.api.TidemarkException.Kind.NEEDS_FIX;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.NOW;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.START;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.cursor;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.failure;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.firstIds;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.ids;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.json;
import static dev.tidemark.internal.spi.source.SourceContract.plan;
import static dev.tidemark.internal.spi.source.SourceContract.readAll;
import static dev.tidemark.internal.spi.source.SourceContract.readEach;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Warning;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.spi.source.Batch;
import dev.tidemark.internal.spi.source.Ruler;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.spi.source.Survey;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CursorsTest {
    private static final Cursor AT = cursor("at", CursorKind.TIMESTAMP);
    private static final long CLOCK = Times.micros(NOW);

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void aDateInItsOwnFormatServes() {
        sandbox.index(
                "'at':{'type':'date','format':'dd/MM/yyyy HH:mm||epoch_second'}",
                "{'at':'02/03/2025 04:05'}",
                "{'at':1740888300}",
                "{'at':'03/02/2025 04:05'}");
        long position = micros("2025-03-02T04:05:00Z");

        assertThat(sandbox.source().cursorKind(AT.field(), null)).contains(CursorKind.TIMESTAMP);
        assertThat(sandbox.source().greatest(AT, CLOCK)).hasValue(position);
        assertThat(readAll(sandbox.source(), Scan.startingAt(AT, position), 1))
                .extracting(document -> AT.positionIn(document.fields()))
                .containsExactly(position, position);
    }

    @Test
    void nanosecondsAreCutDownAndStayInTheNextCursorRange() {
        sandbox.index(
                "'at':{'type':'date_nanos'}",
                "{'at':'2025-03-02T04:05:06.123455999Z'}",
                "{'at':'2025-03-02T04:05:06.123456789Z'}");
        long position = micros("2025-03-02T04:05:06.123456Z");

        assertThat(sandbox.source().greatest(AT, CLOCK)).hasValue(position);
        assertThat(startingAt(AT, position)).containsExactly("1");
        assertThat(startingAt(AT, micros("1960-01-01T00:00:00Z"))).containsExactlyInAnyOrder("0", "1");
    }

    @Test
    void theYear10000IsReadButMovesNothing() {
        sandbox.index("'at':{'type':'date'}", "{'at':'" + START + "'}", "{'at':253402300800000}", "{'at':0}");

        assertThat(sandbox.source().greatest(AT, CLOCK)).hasValue(Times.micros(START));
        assertThat(ids(readAll(sandbox.source(), Scan.full(AT), 3))).containsExactlyInAnyOrder("0", "1", "2");
    }

    @Test
    void aDocumentWithSeveralValuesIsInOneBatch() {
        sandbox.index("'at':{'type':'date'}");
        sandbox.server.bulk(
                sandbox.name,
                90,
                id -> json("{'at':['" + START.plusSeconds(id) + "','" + START.plusSeconds(id / 9) + "']}"));

        assertThat(ids(readAll(sandbox.source(), Scan.full(AT), 3))).containsExactlyInAnyOrderElementsOf(firstIds(90));
    }

    @ParameterizedTest
    @CsvSource({
        "long,    1740888300000, 1740888301000, EPOCH_MILLIS,  1740888301000000",
        "integer, 1740888300,    1740888301,    EPOCH_SECONDS, 1740888301000000",
        "double,  1740888299.5,  1740888301.25, EPOCH_SECONDS, 1740888301250000",
        "short,   7,             9,             SEQUENCE,      9"
    })
    void aNestedNumberServes(String type, String older, String newer, CursorKind kind, long position) {
        sandbox.index("'meta.n':{'type':'" + type + "'}", "{'meta':{'n':" + older + "}}", "{'meta.n':'" + newer + "'}");
        Cursor cursor = cursor("meta.n", kind);

        assertThat(sandbox.source().cursorKind(cursor.field(), null)).contains(kind);
        assertThat(sandbox.source().greatest(cursor, Long.MAX_VALUE)).hasValue(position);
        assertThat(startingAt(cursor, position)).containsExactly("1");
    }

    /** Dynamic mapping makes a float of a time with a fraction, and a float holds it only to 128 seconds. */
    @Test
    void aFloatLosesNoDocumentToRounding() {
        sandbox.index("");
        sandbox.server.bulk(sandbox.name, 300, id -> json("{'t':" + (1_740_888_300 + id) + ".5}"));
        Cursor cursor = cursor("t", CursorKind.EPOCH_SECONDS);

        assertThat(startingAt(cursor, 1_740_888_500_500_000L))
                .containsAll(firstIds(300).subList(200, 300));
        assertThat(ids(readAll(sandbox.source(), Scan.full(cursor), 5)))
                .containsExactlyInAnyOrderElementsOf(firstIds(300));
    }

    @Test
    void textIsReadFromEarlyEnoughForAnyZone() {
        sandbox.create(
                sandbox.name,
                "{'mappings':{'date_detection':false}}",
                "{'at':'2025-03-01T20:00:00-08:00'}",
                "{'at':'2025-03-02T03:00:00Z'}",
                "{'at':'2025-02-01T00:00:00Z'}",
                "{'at':'unknown'}");
        Cursor cursor = cursor("at", CursorKind.ISO);
        Scan scan = Scan.startingAt(cursor, micros("2025-03-02T03:30:00Z"));

        assertThat(sandbox.source().cursorKind(cursor.field(), null)).contains(CursorKind.ISO);
        assertThat(sandbox.source().greatest(cursor, CLOCK)).hasValue(micros("2025-03-02T04:00:00Z"));
        assertThat(startingAt(cursor, scan.from())).contains("0").doesNotContain("2");
        assertThat(sandbox.source().survey(scan, 5, NOW).warnings())
                .map(Warning::message)
                .anyMatch(text -> text.contains("mapped as text"));
    }

    @Test
    void indicesThatDisagreeGiveEveryDocumentOnce() {
        String name = sandbox.name;
        String mapped = "{'mappings':{'properties':{'at':{'type':'%s'},'v':{'type':'%s'}}}}";
        sandbox.create(
                name + "-a", mapped.formatted("date", "long"), "{'at':'2025-03-01','v':'1'}", "{'at':'2025-03-02'}");
        sandbox.create(name + "-b", mapped.formatted("date_nanos", "keyword"), "{'at':'2025-03-03','v':1}");
        sandbox.create(name + "-c", mapped.formatted("text", "long"), "{'at':'yesterday'}");
        sandbox.create(name + "-d", mapped.formatted("long", "long"), "{'at':5}");
        sandbox.create(name + "-e", "{}", "{'other':1}");
        Source source = sandbox.source(name + "-*");

        Survey survey = source.survey(Scan.full(AT), 10, NOW);

        assertThat(source.cursorKind(AT.field(), null)).contains(CursorKind.TIMESTAMP);
        assertThat(source.greatest(AT, CLOCK)).hasValue(micros("2025-03-03T00:00:00Z"));
        assertThat(source.declaredTypes()).containsOnlyKeys(FieldPath.of("other"));
        assertThat(survey.untracked()).isEqualTo(3);
        assertThat(survey.warnings())
                .map(Warning::message)
                .anyMatch(text -> text.contains(name + "-c, " + name + "-d"));
        assertThat(source.timeline(AT, CLOCK, Ruler.even(3)))
                .extracting(Source.Bucket::documents)
                .containsExactly(1L, 1L, 1L);
        assertThat(readAll(source, Scan.full(AT), 6))
                .extracting(document -> document.key().substring(name.length() + 1))
                .containsExactlyInAnyOrder("a/0", "a/1", "b/0", "c/0", "d/0", "e/0");
        assertThat(readAll(source, Scan.startingAt(AT, micros("2025-03-02T00:00:00Z")), 2))
                .extracting(document -> document.key().substring(name.length() + 1))
                .containsExactlyInAnyOrder("a/1", "b/0");
    }

    @Test
    void anIndexThatComesAfterThePlanIsReadBesideOnesThatDisagree() {
        sandbox.series(30, "");
        sandbox.create(sandbox.name + "-odd", "{}", "{'at':true}");
        Source source = sandbox.source(sandbox.name + "*");
        Scan scan = Scan.startingAt(AT, Times.micros(START));
        List<Batch> batches = plan(source, scan, 3);

        sandbox.create(sandbox.name + "-new", "{}", "{'at':'" + START.plusSeconds(15) + "'}");

        assertThat(readEach(source, scan, batches).stream()
                        .flatMap(List::stream)
                        .map(Document::key))
                .hasSize(31)
                .doesNotHaveDuplicates()
                .contains(sandbox.name + "-new/0");
    }

    @Test
    void refusesAFieldThatNoCursorRangeCouldSelectBy() {
        sandbox.create(
                sandbox.name,
                "{'mappings':{'dynamic':false,'properties':{'flag':{'type':'boolean'},'at':{'type':'date'},"
                        + "'off':{'type':'date','index':false,'doc_values':false}}}}",
                "{'flag':true,'at':0,'off':0,'unmapped':'2025-03-01'}");
        Source source = sandbox.source();

        Map.of("flag", "mapped as boolean", "off", "cannot be searched", "unmapped", "not indexed")
                .forEach((field, why) -> assertThat(
                                failure(NEEDS_FIX, () -> source.cursorKind(FieldPath.of(field), null)))
                        .contains("cursor " + field, why));
    }

    private List<String> startingAt(Cursor cursor, long from) {
        return ids(readAll(sandbox.source(), Scan.startingAt(cursor, from), 1));
    }

    private static long micros(String iso) {
        return Times.micros(Instant.parse(iso));
    }
}
