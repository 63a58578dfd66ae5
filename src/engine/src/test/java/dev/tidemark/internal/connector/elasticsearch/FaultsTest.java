package dev.tidemark.internal.connector.elasticsearch;

import static dev.tidemark.api.TidemarkException.Kind.PASSING;
import static dev.tidemark.api.TidemarkException.Kind.STOPPED;
import static dev.tidemark.api.TidemarkException.Kind.UNAVAILABLE;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.NOW;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.START;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.at;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.cursor;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.failure;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.firstIds;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.ids;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.json;
import static dev.tidemark.internal.spi.source.SourceContract.plan;
import static dev.tidemark.internal.spi.source.SourceContract.readAll;
import static dev.tidemark.internal.spi.source.SourceContract.readBatch;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.spi.source.Batch;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Snapshot;
import dev.tidemark.internal.spi.source.SnapshotLostException;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.support.Json;
import dev.tidemark.testkit.FaultProxy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class FaultsTest {
    private static final Scan SCAN = Scan.full(null);
    private static final String TIMEOUT = "tidemark.elasticsearch.timeoutMillis";

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private final FaultProxy proxy = sandbox.proxy();
    private final Source source = sandbox.source(proxy);

    @BeforeEach
    void fill() {
        sandbox.series(50, "'max_result_window':10");
    }

    @Test
    void transientFaultsLeaveNoGapAndNoRepeat() {
        onPage().after(2).answer(429, error("es_rejected_execution_exception"));
        onPage().after(2).answer(429, error("circuit_breaking_exception"));
        onPage().after(2).answer(502, "<html>Bad Gateway</html>");
        onPage().after(3).rewrite(page -> withoutHits(page).replace("\"failed\":0", "\"failed\":1"));
        onPage().after(3).rewrite(page -> withoutHits(page).replace("\"timed_out\":false", "\"timed_out\":true"));
        onPage().after(4).cut();
        onPage().after(5).rewrite(page -> page.substring(0, page.lastIndexOf("_source")));

        assertThat(ids(readAll(source, SCAN, 1))).isEqualTo(firstIds(50));
        assertThat(sandbox.retried).hasSize(7);
    }

    @Test
    void aReplyThatEndsInsideADocumentAnywhereIsReadAgain() {
        Batch batch = plan(source, SCAN, 1).get(0);
        Snapshot snapshot = source.open(null, NOW);
        for (String place : List.of("{\"_index", "\"_id\"", "{\"n\"", ",\"at\"", "0Z\"", ",\"sort\"", "]}]", "]}}")) {
            onPage().after(1).rewrite(page -> page.substring(0, page.lastIndexOf(place)));

            assertThat(ids(readBatch(source, SCAN, batch, snapshot))).as(place).isEqualTo(firstIds(50));
        }
        assertThat(sandbox.retried).hasSize(8);
    }

    @Test
    void aReadThatEndsShortOfTheCountIsNotTrusted() {
        onPage().after(2).rewrite(FaultsTest::withoutHits);

        assertThatThrownBy(() -> readAll(source, SCAN, 1))
                .isInstanceOf(SnapshotLostException.class)
                .hasMessageContaining("counted 50 documents and then returned");
    }

    @Test
    void aPartialResultThatLastsIsAFailure() {
        proxy.on("/_search").always().rewrite(reply -> reply.replace("\"failed\":0", "\"failed\":1"));

        assertThat(failure(PASSING, () -> source.survey(SCAN, 1, NOW))).contains("partial result");
        assertThat(failure(PASSING, () -> source.greatest(cursor("n", CursorKind.SEQUENCE), 9)))
                .contains("partial result");
    }

    @Test
    void aLostPointInTimeIsReportedAndReplaced() {
        Batch batch = plan(source, SCAN, 1).get(0);
        Snapshot lost = source.open(null, START);

        assertThatThrownBy(() -> source.read(SCAN, batch, lost, document -> {
                    if (document.id().equals("15")) {
                        sandbox.server.request(
                                "DELETE",
                                "/_pit",
                                Json.write(Map.of(
                                        "id",
                                        Json.read(lost.id(), JsonNode.class)
                                                .at("/points/0")
                                                .asText())));
                    }
                }))
                .isInstanceOf(SnapshotLostException.class);
        Snapshot fresh = source.open(lost, NOW);

        assertThat(fresh.openedAt()).isEqualTo(NOW);
        assertThat(ids(readBatch(source, SCAN, batch, fresh))).isEqualTo(firstIds(50));
    }

    @Test
    void aLossInsideAPartialResultCounts() {
        onPage().after(1)
                .rewrite(page -> page.replace(
                        "\"failed\":0",
                        json("'failed':1,'failures':[{'reason':{'type':'search_context_missing_exception'}}]")));

        assertThatThrownBy(() -> readAll(source, SCAN, 1)).isInstanceOf(SnapshotLostException.class);
    }

    @Test
    void aRebuiltIndexEndsThePointInTime() {
        Batch batch = plan(source, SCAN, 1).get(0);
        Snapshot snapshot = source.open(null, NOW);

        sandbox.server.deleteIndex(sandbox.name);
        sandbox.server.put(sandbox.name, "new", "{}");

        assertThatThrownBy(() -> readBatch(source, SCAN, batch, snapshot)).isInstanceOf(SnapshotLostException.class);
        assertThat(ids(readBatch(source, SCAN, batch, source.open(snapshot, NOW))))
                .containsExactly("new");
    }

    @Test
    void aSnapshotOfAnotherClusterIsReplaced() {
        assertThat(source.open(new Snapshot("bm90IG91cnM=", START), NOW).openedAt())
                .isEqualTo(NOW);
    }

    @Test
    void sendsTheNewestIdOfThePointInTime() {
        onPage().after(1).rewrite(page -> page.replaceFirst("\"pit_id\":\"[^\"]+", "\"pit_id\":\"renamed"));
        proxy.on(request -> request.body().contains("renamed")).answer(404, error("search_context_missing_exception"));

        assertThatThrownBy(() -> readAll(source, SCAN, 1)).isInstanceOf(SnapshotLostException.class);
    }

    @Test
    void aReleaseFreesTheServerAndNeverFails() {
        Snapshot snapshot = source.open(null, NOW);
        assertThat(openContexts()).isOne();

        source.release(snapshot);
        source.release(snapshot);
        proxy.close();
        source.release(snapshot);

        assertThat(openContexts()).isZero();
    }

    @Test
    void anotherHostTakesOver() {
        FaultProxy other = sandbox.proxy();
        onPage().after(1).die();
        Source both = sandbox.source(at(proxy.endpoint(), other.endpoint()), sandbox.name, null);

        assertThat(ids(readAll(both, SCAN, 1))).isEqualTo(firstIds(50));
        assertThat(proxy.requests().stream().filter(Sandbox::isPage)).hasSize(2);
    }

    @Test
    void aCallThatIsNeverAnsweredEnds() {
        Batch batch = plan(source, SCAN, 1).get(0);
        Snapshot snapshot = source.open(null, NOW);
        FaultProxy mute = sandbox.proxy();
        mute.on("/").always().hang();
        onPage().after(2).hang();
        System.setProperty(TIMEOUT, "500");
        try {
            assertThat(ids(readBatch(source, SCAN, batch, snapshot))).isEqualTo(firstIds(50));
            assertThat(sandbox.retried).anyMatch(problem -> problem.contains("no reply in time"));
            assertThat(failure(UNAVAILABLE, sandbox.source(mute)::declaredTypes))
                    .contains("no reply in time");
        } finally {
            System.clearProperty(TIMEOUT);
        }
    }

    @Test
    void anInterruptEndsAWaitAndStillFreesTheServer() throws Exception {
        onPage().hang();
        FutureTask<String> read = new FutureTask<>(() -> failure(STOPPED, () -> readAll(source, SCAN, 1)));
        Thread reader = new Thread(read);
        reader.start();
        await().atMost(60, SECONDS).until(() -> proxy.requests().stream().anyMatch(Sandbox::isPage));

        reader.interrupt();

        assertThat(read.get(60, SECONDS)).startsWith("Stopped");
        await().atMost(60, SECONDS).until(() -> openContexts() == 0);
    }

    private FaultProxy.Rule onPage() {
        return proxy.on(Sandbox::isPage);
    }

    private int openContexts() {
        return sandbox.server
                .request("GET", "/" + sandbox.name + "/_stats/search", "")
                .at("/_all/total/search/open_contexts")
                .asInt(-1);
    }

    private static String withoutHits(String page) {
        return page.substring(0, page.indexOf("\"hits\":[")) + "\"hits\":[]}}";
    }

    private static String error(String type) {
        return json("{'error':{'root_cause':[{'type':'" + type + "','reason':'busy'}],'type':'" + type + "'}}");
    }
}
