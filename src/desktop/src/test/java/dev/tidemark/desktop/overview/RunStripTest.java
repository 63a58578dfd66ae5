package dev.tidemark.desktop.overview;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.PastRun;
import dev.tidemark.api.RunSummary;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RunStripTest {
    @Test
    void saturdaysFailureStaysInSightBehindMondaysRuns() {
        List<PastRun> newestFirst = IntStream.range(0, 25)
                .mapToObj(age -> new PastRun(
                        "run" + age,
                        PastRun.Kind.RUN,
                        age == 24 ? RunSummary.Status.FAILED : RunSummary.Status.SUCCEEDED,
                        false,
                        Instant.EPOCH.minus(Duration.ofHours(age)),
                        Duration.ZERO,
                        0,
                        null))
                .toList();

        assertThat(RunStrip.choose(newestFirst))
                .extracting(PastRun::runId)
                .hasSize(14)
                .startsWith("run24", "run12")
                .endsWith("run0");
    }
}
