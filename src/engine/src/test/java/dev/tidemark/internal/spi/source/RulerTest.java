package dev.tidemark.internal.spi.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.internal.document.Times;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class RulerTest {
    @Test
    void timesAreCutAtMidnightAndFinerFromWhereTheRunStarts() {
        List<Instant> edges = Ruler.ofTimes(4)
                .finerFrom(micros("2026-03-03T09:40:00Z"), Ruler.ofTimes(2))
                .edges(micros("2026-03-01T07:00:00Z"), micros("2026-03-03T10:05:00Z"))
                .stream()
                .map(Times::ofMicros)
                .toList();

        assertThat(edges)
                .map(Instant::toString)
                .containsExactly(
                        "2026-03-01T07:00:00Z",
                        "2026-03-02T00:00:00Z",
                        "2026-03-03T00:00:00Z",
                        "2026-03-03T09:40:00Z",
                        "2026-03-03T09:45:00Z",
                        "2026-03-03T10:00:00Z",
                        "2026-03-03T10:05:00.000001Z");
    }

    @Test
    void anyStretchHasFewParts() {
        assertThat(Ruler.ofTimes(48).edges(Times.LEAST_MICROS, Times.GREATEST_MICROS))
                .hasSizeBetween(40, 50)
                .isSorted();
        assertThat(Ruler.ofTimes(48).edges(-5, -5)).containsExactly(-5L, -4L);
        assertThat(Ruler.even(48).edges(Long.MIN_VALUE, Long.MAX_VALUE - 1))
                .hasSize(49)
                .isSorted();
    }

    private static long micros(String time) {
        return Times.micros(Instant.parse(time));
    }
}
