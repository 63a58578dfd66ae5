package dev.tidemark.internal.connector.elasticsearch;

import static dev.tidemark.internal.connector.elasticsearch.Sandbox.NOW;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.START;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.cursor;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.documents;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.firstIds;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.ids;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.json;
import static dev.tidemark.internal.spi.source.SourceContract.plan;
import static dev.tidemark.internal.spi.source.SourceContract.readAll;
import static dev.tidemark.internal.spi.source.SourceContract.readBatch;
import static dev.tidemark.internal.spi.source.SourceContract.readEach;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.spi.source.Batch;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Snapshot;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.spi.source.Survey;
import dev.tidemark.internal.support.Json;
import dev.tidemark.testkit.FaultProxy;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PagingTest {
    private static final Cursor AT = cursor("at", CursorKind.TIMESTAMP);

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void tiesSurvivePagesOfTwo() {
        sandbox.create(sandbox.name, "{'settings':{'max_result_window':2,'number_of_shards':2}}");
        sandbox.server.bulk(sandbox.name, 5, id -> json("{'at':'" + START + "'}"));
        Source source = sandbox.source();

        assertThat(source.cursorKind(AT.field(), null)).contains(CursorKind.TIMESTAMP);
        assertThat(source.greatest(AT, Times.micros(NOW))).hasValue(Times.micros(START));
        assertThat(source.survey(Scan.full(AT), 100, NOW).sample()).hasSize(5);
        assertThat(ids(readAll(source, Scan.startingAt(AT, Times.micros(START)), 1)))
                .containsExactlyInAnyOrderElementsOf(firstIds(5));
        assertThat(sandbox.retried).isEmpty();
    }

    @Test
    void pagesOfLargeDocumentsAreBoundedByBytes() {
        String text = "x".repeat(900_000);
        sandbox.create(sandbox.name, "{'mappings':{'dynamic':false}}");
        sandbox.server.bulk(sandbox.name, 30, id -> json("{'text':'" + text + "'}"));
        FaultProxy proxy = sandbox.proxy();

        assertThat(ids(documents(sandbox.source(proxy)))).isEqualTo(firstIds(30));
        assertThat(proxy.largestReply()).isBetween(2_000_000L, 6_000_000L);
    }

    @Test
    void pagesShrinkForLargeDocumentsThatTheSampleMissed() {
        String text = "x".repeat(900_000);
        sandbox.create(sandbox.name, "{'mappings':{'dynamic':false}}");
        sandbox.server.bulk(sandbox.name, 2_000, id -> json(id >= 100 && id < 120 ? "{'text':'" + text + "'}" : "{}"));
        FaultProxy proxy = sandbox.proxy();
        Source source = sandbox.source(proxy);
        List<Batch> batches = source.split(Scan.full(null), source.survey(Scan.full(null), 0, NOW), 1);

        assertThat(ids(readEach(source, Scan.full(null), batches).get(0))).isEqualTo(firstIds(2_000));
        List<Integer> sizes = proxy.requests().stream()
                .filter(Sandbox::isPage)
                .map(request ->
                        Json.read(request.body(), JsonNode.class).path("size").asInt())
                .toList();
        assertThat(sizes).hasSizeLessThan(30);
        assertThat(sizes.subList(3, sizes.size()))
                .anyMatch(size -> size <= 16)
                .last()
                .matches(size -> size > 100);
    }

    @Test
    void aValueThatOneBulkLoadSharesIsSlicedEvenly() {
        sandbox.index("");
        sandbox.server.bulk(sandbox.name, 2_400, id -> json("{'at':'" + (id < 2_000 ? START : NOW) + "'}"));
        Source source = sandbox.source();
        Scan scan = Scan.startingAt(AT, Times.micros(NOW));

        List<Batch> batches = plan(source, scan, 4);
        List<List<Document>> read = readEach(source, scan, batches);

        assertThat(batches)
                .extracting(Batch::group)
                .doesNotContainNull()
                .containsOnly(batches.get(0).group());
        assertThat(read).hasSize(4).allSatisfy(batch -> assertThat(batch).hasSizeBetween(90, 110));
        assertThat(read.stream().flatMap(batch -> ids(batch).stream()))
                .containsExactlyInAnyOrderElementsOf(firstIds(2_400).subList(2_000, 2_400));
    }

    @Test
    void slicesCoverDocumentsEditedAfterThePlan() {
        sandbox.series(100, "");
        Source source = sandbox.source();
        List<Batch> batches = plan(source, Scan.full(null), 4);

        sandbox.server.bulk(sandbox.name, 30, id -> "{}");

        assertThat(readEach(source, Scan.full(null), batches).stream().flatMap(batch -> ids(batch).stream()))
                .containsExactlyInAnyOrderElementsOf(firstIds(100));
    }

    @Test
    void anIndexWithoutSequenceNumbersIsSampledAndSlicedByTheServer() {
        sandbox.series(100, "");
        FaultProxy proxy = sandbox.proxy();
        proxy.on(request -> request.body().contains("_seq_no"))
                .always()
                .answer(
                        400,
                        json("{'error':{'type':'illegal_argument_exception',"
                                + "'reason':'Cannot use [_seq_no] with [index.disable_sequence_numbers]'}}"));
        Source source = sandbox.source(proxy);

        Survey survey = source.survey(Scan.full(null), 10, NOW);
        List<List<Document>> read = readEach(source, Scan.full(null), source.split(Scan.full(null), survey, 4));

        assertThat(survey.sample()).hasSize(10);
        assertThat(read).hasSize(4).allSatisfy(batch -> assertThat(batch).hasSizeBetween(20, 30));
        assertThat(read.stream().flatMap(batch -> ids(batch).stream()))
                .containsExactlyInAnyOrderElementsOf(firstIds(100));
    }

    @Test
    void batchesOfFormatOneAreReadUnderANewSnapshot() {
        sandbox.series(40, "'number_of_shards':3");
        List<Batch> slices = Stream.of("0", "1")
                .map(slice -> Map.of(
                        "query", json("{'range':{'n':{'gte':10}}}"), "slice", slice, "slices", "2", "largest", "90"))
                .map(part -> new Batch("a slice", 15, null, null, "all", part))
                .toList();

        assertThat(readEach(sandbox.source(), Scan.full(null), slices).stream().flatMap(batch -> ids(batch).stream()))
                .containsExactlyInAnyOrderElementsOf(firstIds(40).subList(10, 40));
    }

    @Test
    void aSnapshotStandsStill() {
        sandbox.series(3, "");
        Source source = sandbox.source();
        Batch batch = plan(source, Scan.full(null), 1).get(0);
        Snapshot snapshot = source.open(null, NOW);

        sandbox.server.delete(sandbox.name, "0");
        sandbox.server.put(sandbox.name, "3", "{}");

        assertThat(ids(readBatch(source, Scan.full(null), batch, snapshot))).isEqualTo(firstIds(3));
        source.release(snapshot);
    }
}
