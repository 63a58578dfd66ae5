package dev.tidemark.exports;

import static dev.tidemark.exports.AliasedIndices.document;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tidemark.api.Preview;
import dev.tidemark.testkit.FaultProxy;
import dev.tidemark.testkit.elasticsearch.ElasticsearchServer;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IndexSampleTest {
    private static final int LARGE = 24_000;
    private static final int SMALL = 1_000;

    @ParameterizedTest
    @ValueSource(strings = {"elasticsearch", "opensearch"})
    void aLargeShardIsSampledEvenlyWithoutShufflingAllOfIt(String type, @TempDir Path folder) {
        ElasticsearchServer server =
                type.equals("opensearch") ? ElasticsearchServer.sharedOpenSearch() : ElasticsearchServer.shared();
        try (AliasedIndices indices = new AliasedIndices(server);
                FaultProxy proxy = FaultProxy.to(server.endpoint());
                Rig rig = new Rig(Rig.Into.DUCKDB, folder)) {
            String large = indices.add(2);
            indices.request("PUT", "/" + large + "/_settings", "{'index.max_terms_count':500}");
            indices.write(large, 0, LARGE, n -> document("d" + n, 0, n < LARGE - 5_000 ? null : n, true));
            indices.write(indices.add(1), 0, SMALL, n -> document("s" + n, 0, null, true));
            rig.source = indices.source(proxy.endpoint(), "");

            Preview preview = rig.tidemark().preview();

            assertThat(preview.documents()).isEqualTo(LARGE + SMALL);
            assertThat(preview.sampled()).isEqualTo(1_000);
            assertThat(preview.columns())
                    .filteredOn(column -> column.name().equals("at"))
                    .singleElement()
                    .satisfies(column -> assertThat(column.filled()).isCloseTo(0.2, within(0.07)));
            assertThat(proxy.requests())
                    .filteredOn(request -> request.body().contains("random_score"))
                    .isNotEmpty()
                    .allMatch(request -> request.body().contains("{\"terms\":{\"_seq_no\":"));
            assertThat(rig.tidemark().preview().samples())
                    .map(Preview.Sample::key)
                    .isEqualTo(
                            preview.samples().stream().map(Preview.Sample::key).toList());
        }
    }
}
