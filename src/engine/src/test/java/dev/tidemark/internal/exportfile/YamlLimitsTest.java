package dev.tidemark.internal.exportfile;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class YamlLimitsTest extends ReaderFixture {
    @ParameterizedTest
    @ValueSource(strings = {"x: &m {<<: *m}", "x: &m {<<: [*m]}", "x: &m {a: {<<: *m}}", "x: &m {*m : 1}"})
    void refusesAMapThatHoldsItself(String line) {
        assertThat(refusal(MINIMAL + line)).startsWith("orders.yaml, line 3: an alias stands inside its own anchor");
    }

    @Test
    void refusesAliasesThatDoubleTextOrValues() {
        assertThat(refusal(doubled("x".repeat(40_000)))).contains("limit of 3 MB, aliases written out");
        assertThat(refusal(doubled("x,".repeat(20_000)))).contains("limit of 100,000 values");
        assertThat(refusal(MINIMAL + "after: [&a " + "x".repeat(40_000) + ", *a".repeat(100) + "]"))
                .contains("limit of 3 MB, aliases written out");
    }

    @Test
    void countsTheLevelsThatAnAliasBrings() {
        String deep = "[".repeat(60) + "%s" + "]".repeat(60);

        assertThat(refusal(MINIMAL + "after: [&a " + deep.formatted("x") + ", " + deep.formatted("*a") + "]"))
                .contains("nest more than 100 levels deep");
    }

    @Test
    void takesALongListAndRefusesAnEndlessOne() {
        assertThat(read(MINIMAL + "after: [" + "x,".repeat(99_000) + "]").after())
                .hasSize(99_000);
        assertThat(refusal(MINIMAL + "fields: {exclude: [" + "x,".repeat(1_400_000) + "]}"))
                .contains("limit of 100,000 values");
    }

    @Test
    void mergesAnAnchoredMap() {
        String yaml = MINIMAL + "batch: &few {documents: 7}\ntransform: {<<: *few, url: 'http://127.0.0.1:1'}";

        assertThat(read(yaml).transform().documents()).isEqualTo(7);
    }

    private static String doubled(String items) {
        StringBuilder yaml = new StringBuilder(MINIMAL + "deleted:\n  field: a\n  equals:\n  - &a0 [" + items + "]\n");
        for (int i = 1; i <= 10; i++) {
            yaml.append("  - &a%d [*a%2$d, *a%2$d]\n".formatted(i, i - 1));
        }
        return yaml.toString();
    }
}
