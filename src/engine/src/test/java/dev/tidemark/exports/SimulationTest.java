package dev.tidemark.exports;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.exports.Simulation.Without;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** For a longer search: {@code -Dsimulation.seeds=500 -Dsimulation.first=1000}. */
class SimulationTest {
    private static final long FIRST = Long.getLong("simulation.first", 0);
    private static final long SEEDS = Long.getLong("simulation.seeds", 8);

    @TempDir
    Path folder;

    static LongStream seeds() {
        return LongStream.range(FIRST, FIRST + SEEDS);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void theTableKeepsUpWithItsSource(long seed) {
        Rig.Into into = seed % 3 == 1 ? Rig.Into.BIGQUERY : Rig.Into.DUCKDB;
        System.out.println("Simulation seed " + seed + " into " + into);
        play(seed, Without.NOTHING, into);
    }

    /** Threads do not follow the seed, so a few more are tried if the first passes. */
    @ParameterizedTest
    @CsvSource({"FENCE, 1, the table went back", "LOOKBACK, 0, the table lost", "CLOCK_CAP, 0, the table lost"})
    void noticesThatASafeguardIsMissing(Without safeguard, long first, String symptom) {
        assertThatThrownBy(() -> LongStream.range(first, first + 20)
                        .peek(seed -> System.out.println("Simulation seed " + seed + " without " + safeguard))
                        .forEach(seed -> play(seed, safeguard, Rig.Into.DUCKDB)))
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining(symptom);
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {0, 1})
    void aVersionThatComesAgainBecomesTheNewestAgain(long seed) {
        try (Rig rig = new Rig(seed == 1 ? Rig.Into.BIGQUERY : Rig.Into.DUCKDB, folder)) {
            new Histories(FIRST + seed, rig, Rig.Tap.NONE).play();
        }
    }

    @Test
    void noticesThatCursorsWhichWentBackAreForgotten() {
        Rig.Tap forgetful = (method, arguments, call) -> {
            if (method.equals("transact")) {
                arguments[1] = ((List<?>) arguments[1])
                        .stream()
                                .map(sql -> sql.toString().replace("c.old_cursor > c._cursor", "FALSE"))
                                .toList();
            }
            return call.get();
        };
        assertThatThrownBy(() -> LongStream.range(0, 20).forEach(seed -> {
                    try (Rig rig = new Rig(Rig.Into.DUCKDB, folder.resolve("seed-" + seed))) {
                        new Histories(seed, rig, forgetful).play();
                    }
                }))
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("the table is stale");
    }

    private void play(long seed, Without without, Rig.Into into) {
        try (Rig rig = new Rig(into, folder.resolve("seed-" + seed))) {
            new Simulation(seed, without, rig).play();
        }
    }
}
