package dev.tidemark.exports;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.exports.CollectionSimulation.Variant;
import dev.tidemark.internal.spi.source.CursorTracker;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code -Dsimulation.seed} and {@code -Dsimulation.rounds} give other and longer histories. */
class CollectionSimulationTest {
    private static final long SEED = Long.getLong("simulation.seed", 1);
    private static final int ROUNDS = Integer.getInteger("simulation.rounds", 1);

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"PLAIN, DUCKDB", "HASHED, DUCKDB"})
    void theTableMatchesAfterEveryRun(Variant variant, Rig.Into into) {
        try (Rig rig = new Rig(into, folder)) {
            new CollectionSimulation(rig, variant, true, SEED).play(ROUNDS, Rig.Tap.NONE);
        }
    }

    @ParameterizedTest
    @EnumSource
    @Tag("slow")
    void beyondTheAuditsBudgetOnlyEditsInPlaceWait(Variant variant) {
        boolean bigQuery = variant == Variant.FIREBASE;
        try (Rig rig = new Rig(bigQuery ? Rig.Into.BIGQUERY : Rig.Into.DUCKDB, folder)) {
            new CollectionSimulation(rig, variant, false, SEED + variant.name().hashCode()).play(ROUNDS, Rig.Tap.NONE);
        }
    }

    @Test
    void withoutTheCountsItFails() {
        Rig.Tap cursorAlone = (method, arguments, call) -> method.equals("tracker") ? new CursorTracker() : call.get();
        try (Rig rig = new Rig(Rig.Into.DUCKDB, folder)) {
            assertThatThrownBy(
                            () -> new CollectionSimulation(rig, Variant.PLAIN, false, SEED).play(ROUNDS, cursorAlone))
                    .isInstanceOf(AssertionError.class)
                    .hasMessageContaining("the table after run");
        }
    }
}
