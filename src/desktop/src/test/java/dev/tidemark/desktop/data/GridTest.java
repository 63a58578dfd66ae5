package dev.tidemark.desktop.data;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.workbench.operations.QueryResult;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class GridTest {
    @Test
    void valuesKeepEveryDigitAndOwnColumnsComeLast() {
        Grid grid = Grid.of(new QueryResult(
                        List.of("_key", "big", "at", "none", "_id"),
                        List.of(Arrays.<Object>asList("k", Long.MAX_VALUE, Instant.EPOCH, null, "i")),
                        false))
                .plainFirst();
        assertThat(grid.columns()).containsExactly("_id", "big", "at", "none", "_key");
        assertThat(grid.columns().stream().map(grid.rows().get(0)::cell))
                .containsExactly("i", "9223372036854775807", "1970-01-01T00:00:00Z", null, "k");
    }
}
