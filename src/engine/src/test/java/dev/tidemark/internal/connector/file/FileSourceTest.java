package dev.tidemark.internal.connector.file;

import static dev.tidemark.internal.spi.source.SourceContract.plan;
import static dev.tidemark.internal.spi.source.SourceContract.readAll;
import static dev.tidemark.internal.spi.source.SourceContract.readBatch;
import static dev.tidemark.internal.spi.source.SourceContract.readEach;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.tidemark.api.CheckReport;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.spi.source.Batch;
import dev.tidemark.internal.spi.source.Ruler;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Snapshot;
import dev.tidemark.internal.spi.source.SnapshotLostException;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.spi.source.Survey;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileSourceTest {
    private static final Instant NOW = Instant.parse("2025-06-01T00:00:00Z");
    private static final Scan ALL = Scan.full(null);
    private static final String BOM = Character.toString(0xfeff);
    private static final String CLEAN = "{\"a\":\"İ😀\"}\n{\"a\":2}\n";
    private static final String ARRAY = "[{\"a\":\"İ😀\"},{\"a\":2}]";

    @TempDir
    Path folder;

    static Stream<Arguments> spellings() {
        return Stream.of(
                argumentSet("byte order mark", utf8(BOM + CLEAN)),
                argumentSet("joined files", utf8(BOM + CLEAN.replaceFirst("\n", "\n" + BOM))),
                argumentSet("CRLF", utf8(CLEAN.replace("\n", "\r\n"))),
                argumentSet("CR", utf8(CLEAN.replace("\n", "\r"))),
                argumentSet("array", utf8(ARRAY)),
                argumentSet("pretty array", utf8(BOM + "\r\n" + ARRAY.replaceAll("[\\[{:,]", "$0\r\n  ") + "\n")),
                argumentSet("arrays in a row", utf8("[]\n" + ARRAY.replace(",", "]\n["))),
                argumentSet("gzip of an array in UTF-16", gzip((BOM + ARRAY).getBytes(UTF_16LE))),
                argumentSet("blank lines", utf8("\n \t\r\n" + CLEAN.replace("\n", "\n\n"))),
                argumentSet("no final line break", utf8(CLEAN.strip())),
                argumentSet("UTF-16LE", (BOM + CLEAN.replace("\n", "\r\n")).getBytes(UTF_16LE)),
                argumentSet("UTF-16BE", (BOM + CLEAN).getBytes(UTF_16BE)),
                argumentSet("gzip", gzip(utf8(CLEAN))),
                argumentSet("gzip in parts", gzip(utf8("{\"a\":\"İ😀\"}\n"), utf8("{\"a\":2}"))),
                argumentSet("gzip of UTF-16", gzip((BOM + CLEAN).getBytes(UTF_16LE))));
    }

    @ParameterizedTest
    @MethodSource("spellings")
    void filesAsPeopleSaveThemReadLikeCleanOnes(byte[] content) {
        save("a.jsonl", content);

        assertThat(json(readAll(source("a.jsonl"), ALL, 2))).isEqualTo(CLEAN);
    }

    static Stream<Arguments> badFiles() {
        byte[] packed = gzip(utf8(numbered(0, 3)));
        return Stream.of(
                argumentSet("cut array", utf8("[{},\n{\"a\":\"secret"), "line 2, item 2: the file ends before"),
                argumentSet("open array", utf8("[{\"a\":\"secret\"}"), "the file ends before the array"),
                argumentSet("array of text", utf8("[\"secret\"]"), "item 1: this item of the array is not"),
                argumentSet("no comma", utf8("[{}\r\n{}]"), "line 2, item 2: a comma is missing"),
                argumentSet("after the array", utf8("[{}] secret"), "text after the end of the array"),
                argumentSet("bad item", utf8("[{},{\"a\":secret}]"), "item 2: this is not valid JSON"),
                argumentSet("pretty", utf8("{\n  \"a\": \"secret\"\n}"), "line 1: the object does not end"),
                argumentSet("cut in text", utf8("{}\n\n{\"a\":\"secret"), "line 3: the object does not end"),
                argumentSet("bare word", utf8("{}\n{\"a\":secret}"), "line 2: this is not valid JSON near byte"),
                argumentSet("CSV", utf8("a,secret"), "line 1: this is not a JSON object"),
                argumentSet("two values", utf8("{} {\"secret\":1}"), "line 1: the line holds more than one"),
                argumentSet("Latin-1", "{\"a\":\"secreté x\"}".getBytes(ISO_8859_1), "line 1: this is not text in"),
                argumentSet("UTF-16 unmarked", CLEAN.getBytes(UTF_16LE), "line 1: this is not text in UTF-8"),
                argumentSet("cut gzip", Arrays.copyOf(packed, packed.length - 6), "the file is damaged or cut short"),
                argumentSet("deep", utf8("{\"a\":".repeat(201) + 1 + "}".repeat(201)), "line 1: nesting is deeper"),
                argumentSet("long number", utf8("{\"a\":" + "1".repeat(2_000) + "}"), "line 1: a number has more"));
    }

    @ParameterizedTest
    @MethodSource("badFiles")
    void aBadLineIsNamedWithoutItsValues(byte[] content, String cause) {
        save("a.jsonl", content);

        assertThatThrownBy(() -> readAll(source("a.jsonl"), ALL, 1))
                .isInstanceOfSatisfying(
                        TidemarkException.class, e -> assertThat(e.kind()).isEqualTo(TidemarkException.Kind.NEEDS_FIX))
                .hasMessageStartingWith("a.jsonl, line ")
                .hasMessageContaining(cause)
                .hasMessageNotContaining("secret")
                .hasNoCause();
    }

    @Test
    void aLineAtTheSizeLimitIsReadAndALongerOneIsRefused() {
        String filler = "x".repeat(Document.SIZE_LIMIT - "{\"a\":\"\"}".length());
        save("fits.jsonl", utf8("{\"a\":\"" + filler + "\"}\n{}"));
        save("long.jsonl", utf8("{}\n{\"a\":\"x" + filler + "\"}"));

        assertThat(source("fits.jsonl").survey(ALL, 1, NOW).documents()).isEqualTo(2);
        assertThatThrownBy(() -> source("long.jsonl").survey(ALL, 1, NOW))
                .hasMessageContaining("line 2: the record is longer than the limit of 32 MB");
    }

    @Test
    void theSampleIsBoundedByBytes() {
        save("a.jsonl", utf8(("{\"a\":\"" + "x".repeat(900_000) + "\"}\n").repeat(20)));

        assertThat(source("a.jsonl").survey(ALL, 100, NOW).sample()).hasSize(Survey.SAMPLE_BYTES / 900_008);
    }

    @Test
    void batchesAndLinesComeInFileOrderWithTheirLineNumbers() {
        save("1.jsonl", utf8("\n" + numbered(0, 40_000)));
        save("2.jsonl.gz", gzip(utf8(numbered(40_000, 41_000))));
        save("3.jsonl", utf8(numbered(41_000, 42_000)));
        Source source = source("*.jsonl*");
        List<Batch> batches = plan(source, ALL, 50);

        List<Document> read = readAll(source, ALL, 50);

        assertThat(batches).hasSizeBetween(48, 50);
        assertThat(json(read)).isEqualTo(numbered(0, 42_000));
        assertThat(read.get(30_000).key()).isEqualTo("1.jsonl, line 30002");
        assertThat(read.get(40_999).id()).isEqualTo("2.jsonl.gz, line 1000");
        assertThat(read.get(41_999).key()).isEqualTo("3.jsonl, line 1000");
        assertThat(read.get(0).readAt()).isEqualTo(NOW);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\r", "\r\n"})
    void everyKindOfLineEndIsCutAndCountedAlike(String end) {
        save("a.jsonl", utf8(numbered(0, 20_000).replace("\n", end)));

        List<Document> read = readAll(source("a.jsonl"), ALL, 7);

        assertThat(json(read)).isEqualTo(numbered(0, 20_000));
        assertThat(read.get(19_999).key()).isEqualTo("a.jsonl, line 20000");
    }

    @Test
    void anArrayIsReadItemByItemWhateverItsTextsHold() {
        String item = "{\"a\":\"}]\\\"{\\\\\",\"b\":[{}]}";
        save("a.json", utf8("[" + (item + ",").repeat(9_999) + item + "]"));

        assertThat(json(readAll(source("a.json"), ALL, 3))).isEqualTo((item + "\n").repeat(10_000));
    }

    @Test
    void anOldPlanCoversFilesThatWereRewrittenPackedAddedOrRemoved() throws IOException {
        Stream.of("b", "c", "d").forEach(name -> save(name + ".jsonl", utf8(numbered(0, 300))));
        Source source = source("*.jsonl");
        List<Batch> batches = plan(source, ALL, 10);

        save("a.jsonl", utf8(numbered(99_000, 99_010)));
        save("b.jsonl", utf8(numbered(99_010, 99_100)));
        save("c.jsonl", gzip(utf8(numbered(99_100, 109_000))));
        Files.delete(folder.resolve("d.jsonl"));
        save("e.jsonl", utf8(numbered(109_000, 109_010)));

        assertThat(json(readEach(source, ALL, batches).stream()
                        .flatMap(List::stream)
                        .toList()))
                .isEqualTo(numbered(99_000, 109_010));
    }

    @Test
    void aChangeBeforeOrDuringAReadLosesTheSnapshot() {
        save("a.jsonl", utf8(numbered(0, 100)));
        Source source = source("a.jsonl");
        List<Batch> batches = plan(source, ALL, 2);
        Snapshot snapshot = source.open(null, NOW);

        assertThat(batches).extracting(Batch::group).containsExactly("files", "files");
        assertThatThrownBy(() -> source.read(ALL, batches.get(0), snapshot, document -> save("a.jsonl", utf8("{}"))))
                .isInstanceOf(SnapshotLostException.class);
        assertThatThrownBy(() -> readBatch(source, ALL, batches.get(1), snapshot))
                .isInstanceOf(SnapshotLostException.class);
        assertThat(source.open(snapshot, NOW).id()).isNotEqualTo(snapshot.id());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            été [2025]/data [1].jsonl | été [2025]/data [1].jsonl
            été [2025]/*.jsonl        | été [2025]/data [1].jsonl
            *.jsonl                   | a.jsonl b.jsonl
            ./x/../[a].jsonl          | a.jsonl
            {a,c}.json?               | a.jsonl
            x/**/*.jsonl              | x/c.jsonl x/y/d.jsonl
            x/**.jsonl                | x/c.jsonl x/y/d.jsonl
            """)
    void findsFilesByNameOrPattern(String pattern, String expected) {
        Stream.of("été [2025]/data [1].jsonl", "b.jsonl", "a.jsonl", "._a.jsonl", "x/c.jsonl", "x/y/d.jsonl")
                .forEach(name -> save(name, utf8("{}")));

        assertThat(new Glob(folder, pattern)
                        .list().stream().map(SourceFile::name).collect(joining(" ")))
                .isEqualTo(expected);
    }

    @Test
    void aMissingFileIsAnErrorButAPatternThatMatchesNothingOnlyAWarning() {
        assertThatThrownBy(() -> source("absent.jsonl").survey(ALL, 1, NOW)).hasMessageContaining("no file absent");
        assertThatThrownBy(() -> source("absent/*.jsonl").survey(ALL, 1, NOW)).hasMessageContaining("no file absent");
        assertThatThrownBy(() -> source(".").survey(ALL, 1, NOW)).hasMessageContaining("is a folder");
        assertThatThrownBy(() -> source("[*.jsonl").survey(ALL, 1, NOW)).hasMessageContaining("valid pattern");
        assertThat(source("absent.jsonl").check(null))
                .extracting(CheckReport.Finding::outcome)
                .containsExactly(CheckReport.Outcome.FAILED);
        assertThat(source(folder + "/*.jsonl").survey(ALL, 1, NOW).warnings())
                .map(Warning::message)
                .containsExactly("No file matches " + folder + "/*.jsonl.");
    }

    @Test
    void aTimelineSpansSequenceNumbersOfAnySize() {
        save("a.jsonl", utf8("{\"n\":-9000000000000000000}\n{\"n\":1}\n{\"n\":9000000000000000000}"));
        Cursor cursor = new Cursor(FieldPath.of("n"), CursorKind.SEQUENCE);

        assertThat(source("a.jsonl").timeline(cursor, Long.MAX_VALUE, Ruler.even(3)))
                .extracting(Source.Bucket::documents)
                .containsExactly(1L, 1L, 1L);
    }

    private Source source(String pattern) {
        return new FileSource(new FileSettings(folder, pattern));
    }

    private void save(String name, byte[] content) {
        try {
            Files.createDirectories(folder.resolve(name).getParent());
            Files.write(folder.resolve(name), content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String numbered(int from, int until) {
        return IntStream.range(from, until).mapToObj(n -> "{\"n\":" + n + "}\n").collect(joining());
    }

    private static String json(List<Document> documents) {
        return documents.stream()
                .map(document -> JsonValues.json(document.fields()) + "\n")
                .collect(joining());
    }

    private static byte[] utf8(String text) {
        return text.getBytes(UTF_8);
    }

    private static byte[] gzip(byte[]... members) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        for (byte[] member : members) {
            try (OutputStream out = new GZIPOutputStream(packed)) {
                out.write(member);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return packed.toByteArray();
    }
}
