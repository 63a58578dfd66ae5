package dev.tidemark.desktop.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Preview;
import dev.tidemark.api.Watermark;
import java.util.List;
import org.junit.jupiter.api.Test;

class TimelineTest {
    private final Timeline timeline = new Timeline(List.of(
            bucket(40, 100, 3),
            bucket(100, 200, 247),
            bucket(200, 280, 5),
            bucket(280, 290, 0),
            bucket(290, 295, 120_000)));

    @Test
    void aBurstStaysInItsOwnBar() {
        assertThat(timeline.bars(40, 280))
                .containsExactly(
                        new Timeline.Bar(40, 100, 3, 0),
                        new Timeline.Bar(100, 200, 247, 0),
                        new Timeline.Bar(200, 295, 5, 120_000));
        assertThat(timeline.bars(timeline.edgeBefore(280), 280))
                .containsExactly(new Timeline.Bar(280, 290, 0, 0), new Timeline.Bar(290, 295, 0, 120_000));
    }

    private static Preview.Bucket bucket(long from, long until, long documents) {
        return new Preview.Bucket(new Watermark(from, false), new Watermark(until, false), documents);
    }
}
