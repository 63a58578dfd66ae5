package dev.tidemark.internal.export.plan;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SampleWarningsTest {
    @Test
    void warnsOfDuckDbsMemoryByTheSizeOfDocumentsAndNotTheirNumber() {
        assertThat(SampleWarnings.embeddedMemory(0, 0)).isEmpty();
        assertThat(SampleWarnings.embeddedMemory(100_000_000, 100_000_000L * 600))
                .isEmpty();
        assertThat(SampleWarnings.embeddedMemory(100, 100L * 900_000)).isEmpty();
        assertThat(SampleWarnings.embeddedMemory(400, 400L * 900_000).orElseThrow())
                .contains("about 2 GB");
        assertThat(SampleWarnings.embeddedMemory(1_000_000, 1_000_000L * 900_000)
                        .orElseThrow())
                .contains("about 7 GB");
    }
}
