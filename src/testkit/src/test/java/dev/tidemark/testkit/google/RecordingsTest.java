package dev.tidemark.testkit.google;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.tidemark.testkit.google.http.ApiError;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Replays recordings of the real BigQuery. The stand-in may decline a case, but it may not give another answer, or accept
 * what BigQuery refused. docs/stand-in.md describes the file.
 */
@EnabledIfSystemProperty(named = RecordingsTest.FOLDER, matches = ".+")
class RecordingsTest extends StandIn {
    static final String FOLDER = "bigquery.recordings";

    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();

    @Test
    void whatTheStandInAnswersIsWhatBigQueryAnswered() throws IOException {
        Path file = Path.of(System.getProperty("tidemark.root", ""))
                .resolve(System.getProperty(FOLDER))
                .resolve("sql.jsonl");
        List<String> lines = Files.readAllLines(file);
        SoftAssertions all = new SoftAssertions();
        int agreed = 0;
        int declined = 0;
        for (String line : lines) {
            JsonNode recording = JSON.readTree(line.replace("${DATASET}", GoogleServer.PROJECT + ".raw")
                    .replace("${PROJECT}", GoogleServer.PROJECT)
                    .replace("${DATASET_ID}", "raw"));
            if (replay(recording, all)) {
                agreed++;
            } else {
                declined++;
            }
        }
        all.assertAll();
        System.out.println("Of " + lines.size() + " recordings, the stand-in agrees with " + agreed + " and declines "
                + declined + ".");
        assertThat(agreed)
                .as("cases that were compared, against those declined")
                .isGreaterThan(declined);
    }

    /** False if the stand-in declines the case. */
    private static boolean replay(JsonNode recording, SoftAssertions all) {
        String name = recording.get("name").asText();
        SERVER.reset();
        boolean setUp = false;
        GoogleServer.Answer answer;
        try {
            if (recording.hasNonNull("setup")) {
                SERVER.execute(recording.get("setup").asText());
            }
            setUp = true;
            answer = SERVER.answer(recording.get("query").asText());
        } catch (ApiError refusal) {
            return setUp && recording.has("error") && !refusal.reason().equals("notImplemented");
        }
        if (recording.has("error")) {
            all.fail(
                    "%s is accepted, but BigQuery said: %s",
                    name, recording.at("/error/message").asText());
            return true;
        }
        all.assertThat(answer.bytesBilled())
                .as("the bytes billed for " + name)
                .isEqualTo(recording.path("bytesBilled").asLong());
        List<Object> expected = recording
                .get("rows")
                .valueStream()
                .map(row -> record(row, recording.get("schema")))
                .toList();
        List<Object> actual =
                answer.rows().stream().map(RecordingsTest::comparable).toList();
        if (recording.get("query").asText().matches("(?is).*\\bORDER BY\\b[^)]*")) {
            all.assertThat(actual).as(name).isEqualTo(expected);
        } else {
            all.assertThat(actual).as(name).containsExactlyInAnyOrderElementsOf(expected);
        }
        return true;
    }

    private static Object record(JsonNode row, JsonNode fields) {
        Map<String, Object> values = new LinkedHashMap<>();
        for (JsonNode field : fields) {
            JsonNode value = row.path(field.get("name").asText());
            values.put(
                    field.get("name").asText(),
                    field.path("mode").asText().equals("REPEATED")
                            ? value.valueStream()
                                    .map(element -> recorded(element, field))
                                    .toList()
                            : recorded(value, field));
        }
        return values;
    }

    private static Object recorded(JsonNode value, JsonNode field) {
        String text = value.asText();
        return value.isNull()
                ? null
                : switch (field.get("type").asText()) {
                    case "RECORD" -> record(value, field.get("fields"));
                    case "INTEGER" -> Long.valueOf(text);
                    case "FLOAT" -> comparable(Double.valueOf(text));
                    case "BOOLEAN" -> Boolean.valueOf(text);
                    case "NUMERIC", "BIGNUMERIC" -> comparable(new BigDecimal(text));
                    case "BYTES" -> ByteBuffer.wrap(Base64.getDecoder().decode(text));
                    case "TIMESTAMP" -> OffsetDateTime.parse(text).toInstant();
                    case "DATETIME" -> LocalDateTime.parse(text);
                    case "DATE" -> LocalDate.parse(text);
                    case "TIME" -> LocalTime.parse(text);
                    case "JSON" -> compact(text);
                    default -> text;
                };
    }

    private static Object comparable(Object value) {
        if (value instanceof Map<?, ?> record) {
            Map<Object, Object> values = new LinkedHashMap<>();
            record.forEach((name, member) -> values.put(name, comparable(member)));
            return values;
        } else if (value instanceof List<?> elements) {
            return elements.stream().map(RecordingsTest::comparable).toList();
        } else if (value instanceof Double number && Double.isFinite(number)) {
            // The last digits of a sum or a logarithm depend on the order of the work, and on the library.
            return new BigDecimal(number, new MathContext(14)).doubleValue();
        } else if (value instanceof BigDecimal number) {
            return number.stripTrailingZeros();
        }
        return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
    }

    /** The recorder wrote JSON anew, with spaces, where BigQuery sends none. */
    private static String compact(String json) {
        try {
            return JSON.readTree(json).toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
