package dev.tidemark.internal.connector.elasticsearch;

import static dev.tidemark.internal.connector.elasticsearch.Sandbox.field;
import static dev.tidemark.internal.connector.elasticsearch.Sandbox.time;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.tidemark.internal.connector.elasticsearch.mapping.DateFormat;
import dev.tidemark.internal.connector.elasticsearch.mapping.PatternTypos;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.SourceContract;
import dev.tidemark.internal.support.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The server is the judge of what a date means. */
class DatesTest {
    private static final String ISO = "strict_date_optional_time_nanos";
    private static final String WITH_STRICT_TWIN = """
            date_optional_time basic_week_date basic_week_date_time basic_week_date_time_no_millis date date_hour
            date_hour_minute date_hour_minute_second date_hour_minute_second_fraction date_hour_minute_second_millis
            date_time date_time_no_millis hour hour_minute hour_minute_second hour_minute_second_fraction
            hour_minute_second_millis ordinal_date ordinal_date_time ordinal_date_time_no_millis time time_no_millis
            t_time t_time_no_millis week_date week_date_time week_date_time_no_millis weekyear weekyear_week
            weekyear_week_day year year_month year_month_day""";
    private static final String OTHERS = """
            epoch_millis epoch_second iso8601 strict_date_optional_time_nanos basic_date basic_date_time
            basic_date_time_no_millis basic_ordinal_date basic_ordinal_date_time basic_ordinal_date_time_no_millis
            basic_time basic_time_no_millis basic_t_time basic_t_time_no_millis""";

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private record Written(String format, String locale, String json) {}

    @Test
    void readsEveryNamedFormatAsTheServerDoes() {
        List<String> formats = Stream.concat(
                        words(WITH_STRICT_TWIN).flatMap(name -> Stream.of(name, "strict_" + name)), words(OTHERS))
                .toList();
        String printer = sandbox.name + "-printer";
        sandbox.create(printer, "{}", "{'at':['2025-03-02T16:05:06.789Z','2024-12-30T04:05:06Z']}");
        List<Written> dates = new ArrayList<>();
        for (String format : formats) {
            fields(printer, "at", format)
                    .path("at")
                    .forEach(text -> dates.add(new Written(format, "", text.toString())));
        }

        assertThat(dates).hasSize(2 * formats.size());
        assertAgreement(dates);
    }

    @Test
    void readsPatternsLocalesAndOffsetsAsTheServerDoes() {
        String standard = "strict_date_optional_time||epoch_millis";
        List<Written> dates = new ArrayList<>();
        words("""
                "2025" "2025-03" "2025-03-02T04" "2025-03-02T04:05" "2025-03-02T04:05:06,7" "2025-03-02T04:05:06+0530"
                "2025-03-02T04:05:06-08" "2025-03-02T04:05:06.123+05:30" "2025-03-02T04:05:06Europe/Paris"
                253402300800000 "0001-01-01" 1740888300123 "1740888300123" 0 2025 20250 -86400000""").forEach(json -> dates.add(new Written(standard, "", json)));
        Stream.of(
                        "dd/MM/yyyy HH:mm||epoch_second => 02/03/2025 04:05",
                        "dd/MM/yyyy HH:mm||epoch_second => 1740888300",
                        "epoch_second => 1740888300.25",
                        "yyyyMMdd||epoch_millis => 20250302",
                        "yyyy-MM-dd HH:mm:ss||yyyy-MM-dd||epoch_millis => 2025-03-02",
                        "yyyy-MM-dd HH:mm:ss.SSSZ => 2025-03-02 04:05:06.789+0100",
                        "yyyy-MM-dd'T'HH:mm:ss[.SSS]XXX => 2025-03-02T04:05:06-03:00",
                        "uuuu-MM => 2025-03",
                        "yyyy-DDD HH => 2025-061 04",
                        "dd/MMM/yyyy:HH:mm:ss Z => 02/Mar/2025:04:05:06 -0700",
                        "EEE, dd MMM yyyy HH:mm:ss zzz => Sun, 02 Mar 2025 04:05:06 GMT",
                        "M/d/yy h:mm a => 3/2/25 4:05 PM",
                        "yyyy-MM-dd HH:mm VV => 2025-07-02 04:05 Asia/Kolkata",
                        "date_optional_time => 2025-3-2T4:5:6",
                        "date_optional_time||epoch_millis => 1740888300123",
                        "date_optional_time||epoch_second => 1740888300",
                        "date_time||epoch_second => 946684800",
                        "date_optional_time => 10000-01-01T00:00:00Z")
                .map(line -> Splitter.on(" => ").splitToList(line))
                .forEach(pair -> dates.add(new Written(pair.get(0), "", Json.write(pair.get(1)))));
        dates.add(new Written("d MMMM yyyy", "de", "\"2 März 2025\""));
        dates.add(new Written("d MMMM yyyy", "fr_FR", "\"2 février 2025\""));

        assertAgreement(dates);
    }

    @Test
    void keepsDigitsThatTheIndexDrops() {
        sandbox.index("'at':{'type':'date'}", "{'at':'2025-03-02T04:05:06.123456789Z'}", "{'at':1740888306123.456}");

        assertThat(field("at", sandbox.documents()))
                .containsExactly(time("2025-03-02T04:05:06.123456789Z"), time("2025-03-02T04:05:06.123456Z"));
    }

    /** The server takes each of these, and indexes another time. */
    @Test
    void readsDatesUnderMistypedPatternsAsTheyWereWritten() {
        Map<String, String> texts = new TreeMap<>();
        Stream.of("yyyy-MM-DD", "yyyy-mm-dd", "YYYY-MM-dd", "YYYY-MM-DD", "yyyy-mm-DD", "yyyy-MM-DD||epoch_millis")
                .forEach(format -> texts.put(format, "2026-09-25"));
        texts.putAll(Map.of("DD/MM/YYYY", "25/09/2026", "dd.mm.yy", "25.09.26", "yyyymmdd", "20260925"));
        Stream.of("yyyy-MM-dd hh:mm:ss", "yyyy-MM-DD HH:mm:ss", "yyyy-mm-dd HH:MM:ss", "yyyy-MM-dd HH:mm:SS")
                .forEach(format -> texts.put(format, "2026-09-25 04:05:06"));
        List<Written> dates = texts.entrySet().stream()
                .map(date -> new Written(date.getKey(), "", Json.write(date.getValue())))
                .toList();

        Map<String, Value> read = storeAndRead(dates);

        assertSoftly(softly -> IntStream.range(0, dates.size())
                .forEach(i -> softly.assertThat(read.get("d" + i))
                        .as("%s", dates.get(i))
                        .isEqualTo(time(
                                dates.get(i).json().contains(":") ? "2026-09-25T04:05:06Z" : "2026-09-25T00:00:00Z"))));
    }

    @ParameterizedTest
    @CsvSource({
        "yyyy-MM-DD||epoch_millis, 2026-02-31",
        "yyyymmdd||epoch_millis, 20261325",
        "yyyy-QQ, 2026-03",
        "yyyy-MM-dd ss, 2026-09-25 07"
    })
    void givesNoTimeThatLacksAPartOfTheText(String format, String text) {
        assertThat(DateFormat.of(format).parse(text)).isNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "yyyy-DDD HH",
                "YYYY-ww",
                "M/d/yy h:mm a",
                "mm:ss",
                "HH:mm dd/MM",
                "HH MM/dd",
                "yyyy-MM-dd'mm DD'HH:mm:ss.SS"
            })
    void takesASoundPatternAsItIs(String pattern) {
        assertThat(PatternTypos.corrected(pattern)).isEqualTo(pattern);
    }

    @Test
    void aCursorUnderAMistypedPatternGoesByTheWrittenDates() {
        sandbox.index("'at':{'type':'date','format':'yyyy-MM-DD'}", "{'at':'2025-01-31'}", "{'at':'2025-05-02'}");
        Cursor cursor = Sandbox.cursor("at", CursorKind.TIMESTAMP);
        long may = Times.micros(Instant.parse("2025-05-02T00:00:00Z"));

        assertThat(sandbox.source().greatest(cursor, Times.micros(Sandbox.NOW))).hasValue(may);
        assertThat(SourceContract.readAll(sandbox.source(), Scan.startingAt(cursor, may), 2))
                .extracting(document -> cursor.positionIn(document.fields()))
                .contains(may);
    }

    private Map<String, Value> storeAndRead(List<Written> dates) {
        Map<String, Object> properties = new HashMap<>();
        List<String> members = new ArrayList<>();
        for (Written date : dates) {
            Map<String, String> mapping = new HashMap<>(Map.of("type", "date", "format", date.format()));
            if (!date.locale().isEmpty()) {
                mapping.put("locale", date.locale());
            }
            properties.put("d" + members.size(), mapping);
            members.add("\"d" + members.size() + "\":" + date.json());
        }
        sandbox.index("");
        sandbox.server.request("PUT", "/" + sandbox.name + "/_mapping", Json.write(Map.of("properties", properties)));
        sandbox.server.put(sandbox.name, "0", "{" + String.join(",", members) + "}");

        return sandbox.documents().get(0).fields().fields();
    }

    private void assertAgreement(List<Written> dates) {
        Map<String, Value> read = storeAndRead(dates);
        JsonNode expected = fields(sandbox.name, "d*", ISO);
        assertSoftly(softly -> IntStream.range(0, dates.size())
                .forEach(i -> softly.assertThat(read.get("d" + i))
                        .as("%s", dates.get(i))
                        .isEqualTo(time(expected.path("d" + i).get(0).asText()))));
    }

    private JsonNode fields(String index, String field, String format) {
        String search = Json.write(Map.of("fields", List.of(Map.of("field", field, "format", format))));
        return sandbox.server.request("POST", "/" + index + "/_search", search).at("/hits/hits/0/fields");
    }

    private static Stream<String> words(String text) {
        return Splitter.onPattern("\\s+").splitToStream(text);
    }
}
