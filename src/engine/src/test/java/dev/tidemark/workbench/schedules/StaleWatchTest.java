package dev.tidemark.workbench.schedules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Health;
import dev.tidemark.api.TableStatus;
import dev.tidemark.workbench.editing.ExportRef;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StaleWatchTest {
    private static final Instant START = Instant.parse("2026-01-02T06:00:00Z");
    private static final ExportRef HUNG = ExportRef.of(Path.of("hung.yaml"));
    private static final ExportRef FRESH = ExportRef.of(Path.of("fresh.yaml"));

    @Test
    void asksOnlyAboutWhatIsOverdueAndNotSoonAfterAStartOrASleep() {
        Map<ExportRef, TableStatus> known =
                Map.of(HUNG, staleAt(START), FRESH, staleAt(START.plus(Duration.ofDays(9))));
        List<List<ExportRef>> asked = new ArrayList<>();
        StaleWatch watch = new StaleWatch(() -> known, asked::add, Runnable::run);

        for (Instant woke : List.of(START, START.plus(Duration.ofHours(8)))) {
            asked.clear();
            IntStream.range(0, 10).forEach(minute -> watch.look(List.of(HUNG, FRESH), woke.plusSeconds(60L * minute)));
            assertThat(asked).isEmpty();

            IntStream.range(10, 12).forEach(minute -> watch.look(List.of(HUNG, FRESH), woke.plusSeconds(60L * minute)));
            assertThat(asked).containsExactly(List.of(HUNG));
        }
    }

    private static TableStatus staleAt(Instant time) {
        return new TableStatus(
                "t", Health.OK, null, START, START, null, null, null, time, false, null, List.of(), null);
    }
}
