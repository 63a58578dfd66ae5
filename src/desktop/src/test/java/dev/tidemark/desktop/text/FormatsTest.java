package dev.tidemark.desktop.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormatsTest {
    @ParameterizedTest
    @CsvSource({
        "PT59S, just now",
        "PT2M, 2 min ago",
        "PT23H, 23 h ago",
        "P1D, 1 day ago",
        "P31D, 29 Jan 2025",
        "-P1D, 2 Mar 2025"
    })
    void timesAreRelativeUntilTheyAreOldOrAhead(Duration past, String written) {
        Instant now = Instant.parse("2025-03-01T23:00:00Z");
        assertThat(Formats.ago(now.minus(past), now)).isEqualTo(written);
    }
}
