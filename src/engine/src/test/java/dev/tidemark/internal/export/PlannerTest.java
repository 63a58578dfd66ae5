package dev.tidemark.internal.export;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PlannerTest {
    @Test
    void warnsOfDuckDbsMemoryByTheSizeOfDocumentsAndNotTheirNumber() {
        assertThat(Planner.duckDbMemory(0, 0)).isEmpty();
        assertThat(Planner.duckDbMemory(100_000_000, 100_000_000L * 600)).isEmpty();
        assertThat(Planner.duckDbMemory(100, 100L * 900_000)).isEmpty();
        assertThat(Planner.duckDbMemory(400, 400L * 900_000).orElseThrow()).contains("about 2 GB");
        assertThat(Planner.duckDbMemory(1_000_000, 1_000_000L * 900_000).orElseThrow())
                .contains("about 7 GB");
    }
}
