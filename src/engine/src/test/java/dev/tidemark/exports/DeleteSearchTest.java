package dev.tidemark.exports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.RunSummary;
import dev.tidemark.api.Verdict;
import dev.tidemark.internal.spi.warehouse.LoadOutcome;
import dev.tidemark.testkit.FaultProxy;
import dev.tidemark.testkit.elasticsearch.ElasticsearchServer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Deletes in indices that are large enough for the cursor to tell where to list ids. */
class DeleteSearchTest {
    private static final int DOCUMENTS = 52_000;
    private static final int WITHOUT_CURSOR = 7;
    private static final int NOT_INDEXED = 8;

    @TempDir
    Path folder;

    private final List<Rig> rigs = new ArrayList<>();
    private final Set<Integer> present = new HashSet<>();
    private AliasedIndices indices;
    private String index;

    @AfterEach
    void close() {
        rigs.forEach(Rig::close);
        indices.close();
    }

    @Test
    void fewIdsAreListedForEachKindOfCursorAndKey() {
        fill(ElasticsearchServer.shared());
        String expired = indices.add(1);
        indices.write(expired, 0, 50, n -> document(-1_000 * n - 1, 1_000 * n));
        Rig retaining = rig(Rig.Into.BIGQUERY, "cursor: at");
        indices.expire(expired);
        Rig nanos = rig(Rig.Into.DUCKDB, "cursor: nanos");
        Rig keyed = rig(Rig.Into.DUCKDB, "cursor: at\nkey: [uid]");

        change();

        assertNarrowed(retaining, 50);
        assertNarrowed(nanos, 0);
        assertNarrowed(keyed, 0);
    }

    /** The two cancel each other in every count, so only asking for the id tells which of them is gone. */
    @Test
    void aDocumentWhoseCursorIsNotIndexedOutlivesTheDeleteOfOneWithoutAny() {
        fill(ElasticsearchServer.shared());
        Rig rig = rig(Rig.Into.DUCKDB, "cursor: {field: serial, kind: sequence}");
        assertThat(rig.values("SELECT _cursor FROM orders WHERE n = " + NOT_INDEXED))
                .containsExactly(3_000_000_000L);

        delete(IntStream.of(WITHOUT_CURSOR));

        assertMatches(rig, rig.run(), 0);
    }

    @Test
    @Tag("slow")
    void aServerThatAllowsFewBucketsHasAllIdsListed() {
        fill(ElasticsearchServer.shared());
        try (FaultProxy proxy = FaultProxy.to(indices.server.endpoint())) {
            Rig rig = rig(Rig.Into.DUCKDB, "cursor: at", proxy.endpoint());
            proxy.on(request -> request.body().contains("date_range"))
                    .always()
                    .answer(400, Rig.json("{'error':{'type':'too_many_buckets_exception'}}"));

            change();

            assertMatches(rig, rig.run(), 0);
            assertThat(proxy.requests()).anyMatch(request -> request.body().contains("date_range"));
        }
    }

    @Test
    @Tag("slow")
    void openSearchCountsByRangesToo() {
        fill(ElasticsearchServer.sharedOpenSearch());
        Rig nanos = rig(Rig.Into.DUCKDB, "cursor: nanos");
        Rig numbers = rig(Rig.Into.DUCKDB, "cursor: {field: n, kind: sequence}");

        change();

        assertNarrowed(nanos, 0);
        assertNarrowed(numbers, 0);
    }

    private void fill(ElasticsearchServer server) {
        indices = new AliasedIndices(server);
        index = indices.add(2);
        indices.request(
                "PUT",
                "/" + index + "/_mapping",
                "{'properties':{'nanos':{'type':'date_nanos'},'serial':{'type':'integer','ignore_malformed':true}}}");
        IntStream.range(0, DOCUMENTS).forEach(present::add);
        indices.write(index, 0, DOCUMENTS, n -> document(n, n));
    }

    /** Nine in ten are within a minute, and the others spread over years. */
    private static String document(int n, int place) {
        Instant time =
                AliasedIndices.START.plusNanos(place % 10 == 0 ? -2_000_000_000_000L * place : 1_000_003L * place);
        String serial = n == WITHOUT_CURSOR ? "" : ",'serial':" + (n == NOT_INDEXED ? 3_000_000_000L : n);
        return Rig.json("{'uid':'d" + n + "','n':" + n + ",'at':'" + time + "','nanos':'" + time + "'" + serial + "}");
    }

    /** Scattered deletes, a stretch of them, the least and the greatest, edits that move the cursor, and arrivals. */
    private void change() {
        indices.write(index, 0, 20, n -> document(100 + n, 2_000 * n));
        indices.write(index, DOCUMENTS, DOCUMENTS + 20, n -> document(n, n % 500));
        IntStream.range(DOCUMENTS, DOCUMENTS + 20).forEach(present::add);
        delete(Stream.of(
                        new Random(1).ints(10, 200, DOCUMENTS),
                        IntStream.range(30_001, 30_300),
                        IntStream.of(DOCUMENTS - 10, DOCUMENTS - 1))
                .flatMapToInt(numbers -> numbers));
    }

    private void delete(IntStream numbers) {
        indices.server.bulk(numbers.filter(present::remove)
                .mapToObj(n -> Rig.json("{'delete':{'_index':'" + index + "','_id':'d" + n + "'}}\n"))
                .collect(Collectors.joining()));
        indices.refresh();
    }

    /** After its first run. */
    private Rig rig(Rig.Into into, String settings) {
        return rig(into, settings, indices.server.endpoint());
    }

    private Rig rig(Rig.Into into, String settings, String url) {
        Rig rig = new Rig(into, folder.resolve("rig" + rigs.size()));
        rigs.add(rig);
        rig.source = indices.source(url, "");
        rig.settings = settings;
        rig.run();
        return rig;
    }

    private void assertNarrowed(Rig rig, int retained) {
        List<Long> staged = new ArrayList<>();
        RunSummary run = rig.run((method, arguments, call) -> {
            Object result = call.get();
            if (result instanceof LoadOutcome.Loaded loaded) {
                staged.add(loaded.rows());
            }
            return result;
        });

        assertMatches(rig, run, retained);
        assertThat(staged.stream().mapToLong(Long::longValue).sum()).isBetween(100L, DOCUMENTS / 4L);
    }

    private void assertMatches(Rig rig, RunSummary run, int retained) {
        assertThat(run.verdict().outcome()).isEqualTo(Verdict.Outcome.MATCHES);
        assertThat(run.verdict().rows()).isEqualTo(present.size() + retained);
        assertThat(rig.rows("SELECT COUNT(*), CAST(SUM(n) AS INT64) FROM orders_latest WHERE n >= 0"))
                .containsExactly(List.of(
                        (long) present.size(),
                        present.stream().mapToLong(n -> n).sum()));
        assertThat(rig.count("orders_latest WHERE n < 0")).isEqualTo(retained);
    }
}
