package dev.tidemark.exports;

import dev.tidemark.testkit.elasticsearch.ElasticsearchServer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** For a longer search: {@code -Dsimulation.seeds=100 -Dsimulation.first=1000 -Dsimulation.rounds=30}. */
class IndexSimulationTest {
    private static final long FIRST = Long.getLong("simulation.first", 0);
    private static final long SEEDS = Long.getLong("simulation.seeds", 2);

    static LongStream seeds() {
        return LongStream.range(FIRST, FIRST + SEEDS);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void theTableMatchesTheIndicesAfterEveryRun(long seed, @TempDir Path folder) {
        ElasticsearchServer server =
                seed % 2 == 0 ? ElasticsearchServer.shared() : ElasticsearchServer.sharedOpenSearch();
        IndexSimulation.Variant variant =
                List.of(IndexSimulation.Variant.values()).get((int) (seed % 5));
        String mode = seed % 7 == 6 ? "replace" : seed % 3 == 2 ? "merge" : "append";
        try (Rig rig = new Rig(seed % 11 == 1 ? Rig.Into.BIGQUERY : Rig.Into.DUCKDB, folder);
                IndexSimulation simulation = new IndexSimulation(seed, rig, server, variant, mode)) {
            simulation.play();
        }
    }
}
