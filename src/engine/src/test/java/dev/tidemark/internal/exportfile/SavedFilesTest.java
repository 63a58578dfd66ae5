package dev.tidemark.internal.exportfile;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.tidemark.internal.settings.Units;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SavedFilesTest extends ReaderFixture {
    private static final String CLEAN = """
            source:
              type: firestore
              project: shop
              collection: siparişler
            cursor:
              field: at
              kind: epochMillis
              lookback: 90m
            fields:
              exclude:
                - email
            destination:
              type: bigquery
              table: dwh.raw.orders
              mode: merge
            """;

    static Stream<Arguments> sameFiles() {
        return Stream.of(
                saved("a byte order mark", "\uFEFF" + CLEAN),
                arguments("UTF-16LE", ("\uFEFF" + CLEAN).getBytes(UTF_16LE)),
                arguments("UTF-16BE", ("\uFEFF" + CLEAN).getBytes(UTF_16BE)),
                saved("CRLF", CLEAN.replace("\n", "\r\n")),
                saved("CR", CLEAN.replace("\n", "\r")),
                saved("no last line end", CLEAN.strip()),
                saved("blank lines and comments", CLEAN.replace("\n", " # note\n\n")),
                saved("trailing spaces", CLEAN.replace("\n", "  \n")),
                saved("a trailing non-breaking space", CLEAN.replace("email", "email\u00a0")),
                saved("indented as a whole", CLEAN.indent(4)),
                saved("document markers", "---\n" + CLEAN + "...\n"),
                saved("quotes", CLEAN.replaceAll(": (.+)", ": \"$1\"")),
                saved("keys with no value", CLEAN + "batch:\nstaging: ~\n"),
                saved("capitals", CLEAN.replace("firestore", "FIRESTORE").replace("bigquery", "BigQuery")),
                saved(
                        "other spellings",
                        CLEAN.replace("epochMillis", "EPOCH_MILLIS").replace("90m", "1.5 Hours")));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("sameFiles")
    void readsTheSameExport(String difference, byte[] content) throws IOException {
        assertThat(reader().read(Files.write(file(), content))).as(difference).isEqualTo(read(CLEAN));
    }

    @Test
    void namesTheLineOfWhatItCannotRead() throws IOException {
        Files.write(file(), CLEAN.replace("siparişler", "café").getBytes(ISO_8859_1));

        assertThat(refusal(() -> reader().read(file())))
                .isEqualTo("orders.yaml, line 4: the text is not UTF-8. Save the file as UTF-8.");
        assertThat(refusal(CLEAN.replace("  ", "\t")))
                .startsWith("orders.yaml, line 2: ")
                .contains("Indent with spaces");
        assertThat(refusal(CLEAN.replace("  field", "\u00a0\u00a0field")
                        .replace("  kind", "#")
                        .replace("  lookback", "#")))
                .startsWith("orders.yaml, line 6: there is a non-breaking space");
    }

    @Test
    void namesTheExportAfterItsFile() {
        assertThat(reader().read(MINIMAL, folder.resolve("My orders v1.2.YML")).name())
                .isEqualTo("My orders v1.2");
    }

    @ParameterizedTest
    @CsvSource({
        "200MB,200000000",
        "200 mb,200000000",
        "200M,200000000",
        "1.5GiB,1610612736",
        "2 kilobytes,2000",
        "512B,512"
    })
    void readsSizes(String text, long bytes) {
        assertThat(Units.bytes(text)).isEqualTo(bytes);
        assertThat(Units.bytes(Units.writeBytes(bytes))).isEqualTo(bytes);
    }

    @ParameterizedTest
    @CsvSource({"5m,PT5M", "5 MINUTES,PT5M", "1h 30min,PT90M", "PT5M,PT5M", "P1DT2H,PT26H", "250ms,PT0.25S", "0s,PT0S"})
    void readsDurations(String text, Duration duration) {
        assertThat(Units.duration(text)).isEqualTo(duration);
        assertThat(Units.duration(Units.writeDuration(duration))).isEqualTo(duration);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"1000000", "1,000,000", "1.000.000", "1 000 000", "1_000_000", "1'000'000", "1e6", "1M", "1000k"
            })
    void readsCounts(String text) {
        assertThat(Units.count(text)).isEqualTo(1_000_000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-5", "1,5", "1,5GB", "1,5h", "P1M", "5 months", "99999999999999999999"})
    void guessesNoUnit(String text) {
        assertThatThrownBy(() -> Units.bytes(text)).hasMessageStartingWith("Write a size");
        assertThatThrownBy(() -> Units.duration(text)).hasMessageStartingWith("Write a duration");
        assertThatThrownBy(() -> Units.count(text)).hasMessageStartingWith("Write a whole number");
    }

    private static Arguments saved(String difference, String text) {
        return arguments(difference, text.getBytes(UTF_8));
    }
}
