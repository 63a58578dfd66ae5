package dev.tidemark.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.tidemark.internal.exportfile.ScheduleReader;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CadenceTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            30 2 * * *     | Europe/Berlin       | 2026-03-28T12:00+01:00 | 2026-03-29T03:00+02:00 2026-03-30T02:30+02:00
            0,30 2 * * *   | Europe/Berlin       | 2026-03-28T12:00+01:00 | 2026-03-29T03:00+02:00 2026-03-30T02:00+02:00
            30 2 * * *     | Europe/Berlin       | 2026-10-24T12:00+02:00 | 2026-10-25T02:30+02:00 2026-10-26T02:30+01:00
            30 2 * * *     | Europe/Berlin       | 2026-10-25T02:10+01:00 | 2026-10-26T02:30+01:00
            30 * * * *     | Europe/Berlin       | 2026-10-25T02:00+02:00 | 2026-10-25T02:30+02:00 2026-10-25T02:30+01:00
            every 30m      | Europe/Berlin       | 2026-10-25T02:10+02:00 | 2026-10-25T02:30+02:00 2026-10-25T02:00+01:00
            every 30m      | Europe/Berlin       | 2026-03-29T01:10+01:00 | 2026-03-29T01:30+01:00 2026-03-29T03:00+02:00
            every 1d       | America/Santiago    | 2026-09-05T12:00-04:00 | 2026-09-06T01:00-03:00 2026-09-07T00:00-03:00
            15 2 * * *     | Australia/Lord_Howe | 2026-10-03T12:00+10:30 | 2026-10-04T02:30+11:00 2026-10-05T02:15+11:00
            0 6 * * *      | Pacific/Apia        | 2011-12-29T12:00-10:00 | 2011-12-31T00:00+14:00 2011-12-31T06:00+14:00
            every 6h       | Asia/Kolkata        | 2026-01-01T07:00+05:30 | 2026-01-01T12:00+05:30 2026-01-01T18:00+05:30
            every week     | UTC                 | 2026-01-01T00:00Z      | 2026-01-05T00:00Z 2026-01-12T00:00Z
            0 0 29 2 *     | UTC                 | 2026-01-01T00:00Z      | 2028-02-29T00:00Z 2032-02-29T00:00Z
            0 0 31 * *     | UTC                 | 2026-01-31T00:00Z      | 2026-03-31T00:00Z 2026-05-31T00:00Z
            0 0 13 * fri   | UTC                 | 2026-01-08T00:00Z      | 2026-01-09T00:00Z 2026-01-13T00:00Z
            0 0 * * 7      | UTC                 | 2026-01-01T00:00Z      | 2026-01-04T00:00Z 2026-01-11T00:00Z
            0 0 * * SAT-SUN | UTC                | 2026-01-01T00:00Z      | 2026-01-03T00:00Z 2026-01-04T00:00Z 2026-01-10T00:00Z
            0 0 * * SUN-MON | UTC                | 2026-01-01T00:00Z      | 2026-01-04T00:00Z 2026-01-05T00:00Z 2026-01-11T00:00Z
            0 0 1 jan,Jul * | UTC                | 2026-01-01T00:00Z      | 2026-07-01T00:00Z 2027-01-01T00:00Z
            """)
    void comesAtTheseTimes(String when, String zone, OffsetDateTime after, String expected) {
        Cadence cadence = ScheduleReader.cadence(when);
        ZoneId place = ZoneId.of(zone);
        String[] times = expected.split(" ", -1);

        assertThat(Stream.iterate(after.toInstant(), time -> cadence.next(time, place))
                        .skip(1)
                        .limit(times.length)
                        .map(time -> time.atZone(place).toOffsetDateTime().toString()))
                .containsExactly(times);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Every  15 minutes     | every 15m
            every hour            | every 1h
            every 1h30m           | every 90m
            @daily                | 0 0 * * *
            hourly                | 0 * * * *
            30  6 * *\tmon-fri    | 30 6 * * MON-FRI
            """)
    void readsWhatPeopleWrite(String written, String text) {
        assertThat(ScheduleReader.cadence(written).text()).isEqualTo(text);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            06:30          | five fields
            0 30 6 * * *   | five fields
            every          | every 15m
            every 15       | every 15m
            every 0m       | whole seconds
            every 500ms    | whole seconds
            61 * * * *     | 61
            0 24 * * *     | 24
            */0 * * * *    | five fields
            0 22-2 * * *   | five fields
            0 0 30 2 *     | No such day
            0 0 */2 * MON  | some crons need both
            0 0 L * *      | five fields
            0 0 * * FUN    | five fields
            1, * * * *     | five fields
            , * * * *      | five fields
            - / * * *      | five fields
            """)
    void refusesWithARemedy(String written, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ScheduleReader.cadence(written))
                .withMessageContaining(message);
    }

    @Test
    void takesZonesByNameOnly() {
        assertThat(ScheduleReader.zone("america/new york")).isEqualTo(ZoneId.of("America/New_York"));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ScheduleReader.zone("Tokyo"))
                .withMessageContaining("Asia/Tokyo");
        assertThatIllegalArgumentException().isThrownBy(() -> ScheduleReader.zone("GMT+2"));
    }
}
