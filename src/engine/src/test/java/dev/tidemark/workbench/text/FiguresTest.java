package dev.tidemark.workbench.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Cost;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FiguresTest {
    @ParameterizedTest
    @CsvSource({
        "0, 0 B",
        "999, 999 B",
        "1000, 1 kB",
        "1540, 1.5 kB",
        "999499, 999 kB",
        "999500, 1 MB",
        "200000000, 200 MB"
    })
    void sizes(long bytes, String written) {
        assertThat(Figures.bytes(bytes)).isEqualTo(written);
    }

    @ParameterizedTest
    @CsvSource({"0, 0%", "0.001, <1%", "0.29, 29%", "0.456, 46%", "0.999, 99%", "1, 100%"})
    void roundingNeverClaimsAllOrNone(double share, String written) {
        assertThat(Figures.percent(share)).isEqualTo(written);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"0 | 0/s", "0.02 | 0.1/s", "8400.4 | 8,400/s", "174000 | 174 k/s"})
    void rates(double perSecond, String written) {
        assertThat(Figures.rate(perSecond)).isEqualTo(written);
    }

    @Test
    void timesAndCostsAreTheSameEverywhere() {
        assertThat(Figures.time(Instant.EPOCH)).isEqualTo("1970-01-01 00:00:00 UTC");
        assertThat(Figures.cost(new Cost(1, 0, 0.0000006))).isEqualTo("under $0.01 for 1 document read");
    }
}
