package dev.tidemark.exports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.Verdict;
import dev.tidemark.testkit.elasticsearch.ElasticsearchServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Goes on with tables that the first release filled from ten documents behind an alias, and from a dump. */
class ReleasedIndexTablesTest {
    private final ElasticsearchServer server = ElasticsearchServer.shared();
    private Rig rig;

    @BeforeEach
    void open(@TempDir Path folder) {
        rig = new Rig(Rig.Into.DUCKDB, folder);
        rig.source = "{type: elasticsearch, url: '" + server.endpoint() + "', index: released}";
        rig.settings = "cursor: at";
    }

    @AfterEach
    void close() {
        rig.close();
        server.request("DELETE", "/released-v1,released-v2?ignore_unavailable=true", "");
    }

    @ParameterizedTest
    @ValueSource(strings = {"released-v1", "released-v2"})
    void noRowIsRepeatedAndDeletesWaitWhetherOrNotTheAliasHasMoved(String index) throws IOException {
        install("alias.sql");
        fill(index);
        server.delete(index, "3");
        server.put(index, "4", Rig.json("{'n':44,'at':'2025-03-05T00:00:00Z'}"));

        RunSummary run = rig.run();

        assertThat(List.of(run.published(), run.verdict().waitingDeletes(), rig.count("orders_latest")))
                .containsExactly(1L, 1L, 10L);
        assertThat(rig.run().read()).isZero();
        rig.settings += "\ndeletes: apply";
        assertThat(rig.run().verdict().outcome()).isEqualTo(Verdict.Outcome.MATCHES);
        assertThat(rig.values("SELECT n FROM orders_latest ORDER BY n"))
                .containsExactly(0L, 1L, 2L, 5L, 6L, 7L, 8L, 9L, 44L);
    }

    @Test
    void aDoubledTableComesRight() throws IOException {
        install("alias-doubled.sql");
        fill("released-v2");
        assertThat(rig.count("orders_latest")).isEqualTo(20);

        RunSummary run = rig.run();

        assertThat(run.verdict().outcome()).isEqualTo(Verdict.Outcome.MATCHES);
        assertThat(rig.values("SELECT _key FROM orders_latest"))
                .hasSize(10)
                .allMatch(key -> key.toString().startsWith("released-v2/"));
        assertThat(rig.count("orders WHERE NOT _deleted")).isEqualTo(20);
    }

    @Test
    void aTableOfWrappedHitsStaysWrappedAndANewOneDoesNot() throws IOException {
        rig.source = "{type: file, path: data.jsonl}";
        rig.settings = "key: _id";
        install("dump.sql");
        rig.lines(
                "{'_index':'a','_id':'1','_source':{'n':1,'name':'x'}}", "{'_index':'a','_id':'2','_source':{'n':2}}");

        assertThat(rig.run().published()).isOne();
        assertThat(rig.values("SELECT _source.n FROM orders ORDER BY 1")).containsExactly(1L, 2L);

        rig.table = "fresh";
        rig.run();
        assertThat(rig.values("SELECT n FROM fresh ORDER BY 1")).containsExactly(1L, 2L);
    }

    private void fill(String index) {
        server.createIndex(index, Rig.json("{'aliases':{'released':{}}}"));
        server.bulk(index, 10, n -> Rig.json("{'n':" + n + ",'at':'2025-03-0" + (n % 9 + 1) + "T00:00:00Z'}"));
    }

    private void install(String fixture) throws IOException {
        String sql = Resources.toString(getClass().getResource("format-1/" + fixture), UTF_8);
        rig.inWarehouse(warehouse -> {
            warehouse.prepare();
            warehouse.execute(
                    sql.replace("$FILE", rig.folder.resolve("shop.duckdb").toString()));
            return sql;
        });
    }
}
