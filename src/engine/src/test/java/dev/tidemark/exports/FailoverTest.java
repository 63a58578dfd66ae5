package dev.tidemark.exports;

import static dev.tidemark.exports.AliasedIndices.document;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.RunSummary;
import dev.tidemark.testkit.elasticsearch.ElasticsearchServer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Two real nodes, of which the one with the primary shards is killed while a run reads. */
@EnabledIfSystemProperty(named = "failover", matches = "true", disabledReason = "It starts two servers of its own")
class FailoverTest {
    @Test
    void theTableMatchesThroughTheLossOfThePrimary(@TempDir Path folder) {
        List<ElasticsearchServer> nodes = ElasticsearchServer.startPair();
        try (ElasticsearchServer first = nodes.get(0);
                ElasticsearchServer second = nodes.get(1);
                Rig rig = new Rig(Rig.Into.DUCKDB, folder)) {
            AliasedIndices indices = new AliasedIndices(first);
            indices.request(
                    "PUT",
                    "/_cluster/settings",
                    "{'transient':{'cluster.routing.allocation.require._name':'second','cluster.routing.rebalance.enable':'none'}}");
            String index = indices.add(4);
            indices.request(
                    "PUT", "/_cluster/settings", "{'transient':{'cluster.routing.allocation.require._name':null}}");
            indices.request("PUT", "/" + index + "/_settings", "{'number_of_replicas':1}");
            indices.request("GET", "/_cluster/health?wait_for_status=green&timeout=100s", "");
            rig.source = "{type: elasticsearch, url: ['" + second.endpoint() + "', '" + first.endpoint() + "'], index: "
                    + indices.alias + "}\nbatch: {documents: 50}";
            indices.write(index, 0, 1_000, n -> document("d" + n, 0, n, true));
            indices.assertMatchedBy(rig);
            indices.write(index, 0, 200, n -> document("d" + n, 1, n, true));

            rig.run(Rig.Tap.before("read", () -> {
                nodes.get(1).close();
                indices.request("GET", "/_cluster/health?wait_for_nodes=1&wait_for_status=yellow&timeout=100s", "");
            }));

            assertThat(rig.count("orders_latest WHERE rev = 1")).isEqualTo(200);
            indices.delete(index, "d500");
            indices.write(index, 600, 610, n -> document("d" + n, 2, n, true));
            RunSummary after = indices.assertMatchedBy(rig);
            assertThat(List.of(after.read(), after.published())).containsExactly(10L, 11L);
            assertThat(indices.request("GET", "/" + index + "/_doc/d600", "")
                            .path("_primary_term")
                            .asInt())
                    .isEqualTo(2);
        }
    }
}
