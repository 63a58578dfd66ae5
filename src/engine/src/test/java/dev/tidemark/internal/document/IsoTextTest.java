package dev.tidemark.internal.document;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IsoTextTest {
    @ParameterizedTest
    @CsvSource({
        "2024-02-29, DATE, DATE",
        "2026-02-29, , ",
        "0000-01-01, , ",
        "2026-03-04 10:00:00.5, DATETIME, DATETIME",
        "2026-03-04t10:00, DATETIME, ",
        "2026-03-04T10:00:00.123456-08:00, TIMESTAMP, TIMESTAMP",
        "2026-03-04T10:00:00.1234567Z, TIMESTAMP, ",
        "2026-03-04 10:00:00 UTC, TIMESTAMP, ",
        "2026-03-04T10:00:00+18:00, TIMESTAMP, ",
        "2026-03-04T10:00:60Z, , ",
        "2026-03-04T10:00:00.Z, , ",
        "2026-03-04-report, , "
    })
    void tellsTheTypeAndWhetherTheTextLoadsAsItStands(String text, ColumnType type, ColumnType loadable) {
        assertThat(IsoText.type(text)).isEqualTo(type);
        assertThat(IsoText.loadable(text)).isEqualTo(loadable);
    }

    @Test
    void whatLoadsAsItStandsIsATime() {
        Random random = new Random(1);
        String whole = "2024-02-29T23:59:59.123456+01:00";
        for (int trial = 0; trial < 50_000; trial++) {
            char[] text = whole.substring(0, 1 + random.nextInt(whole.length())).toCharArray();
            text[random.nextInt(text.length)] = "01369-+:. TZ".charAt(random.nextInt(12));
            String changed = new String(text);
            if (IsoText.loadable(changed) != null) {
                assertThat(Times.parse(changed).filter(Times::isStorable))
                        .as(changed)
                        .isPresent();
            }
        }
    }
}
