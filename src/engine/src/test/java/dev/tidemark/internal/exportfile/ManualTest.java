package dev.tidemark.internal.exportfile;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.support.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the manual's examples, its page on the export file and the JSON Schema to the reader. */
class ManualTest extends ReaderFixture {
    private static final Path ROOT = Path.of(System.getProperty("tidemark.root"));
    private static final Path SCHEMA = ROOT.resolve("docs/export.schema.json");
    private static final Pattern BLOCK = Pattern.compile("(?ms)^ *```ya?ml\\s*?\\n(.*?)^ *```");

    static Stream<Arguments> examples() throws IOException {
        return pages().stream()
                .flatMap(page ->
                        blocks(page).filter(ManualTest::isExport).map(yaml -> arguments(ROOT.relativize(page), yaml)));
    }

    /** An example may use the connections that its page shows. */
    @ParameterizedTest(name = "{0} [{index}]")
    @MethodSource("examples")
    void everyExampleIsAnExportAndFitsTheSchema(Path page, String yaml) throws IOException {
        connections(blocks(ROOT.resolve(page))
                .filter(block -> !block.matches("(?ms).*^(source|destination):.*") && block.contains("type:"))
                .collect(joining()));

        assertThat(reader().readJob(yaml, file()).warnings()).isEmpty();
        assertThat(schema().validate(yaml, InputFormat.YAML)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"cusor: at", "readers: 1001", "deletes: never", "fields: {hash: a}", "cursor: {lookback: 5m}"})
    void theSchemaRefusesWhatTheReaderDoes(String line) {
        assertThat(refusal(MINIMAL + line)).contains("line 3");
        assertThat(schema().validate(MINIMAL, InputFormat.YAML)).isEmpty();
        assertThat(schema().validate(MINIMAL + line, InputFormat.YAML)).isNotEmpty();
    }

    /** The reader lists a section's keys when it meets an unknown one, and a key's choices when it meets a wrong one. */
    @ParameterizedTest(name = "{1}")
    @CsvSource(delimiter = '|', textBlock = """
            ''                   | KEY: zz
            /$defs/firestore     | source: {type: firestore, project: p, collection: c, KEY: zz}
            /$defs/elasticsearch | source: {type: elasticsearch, KEY: zz}
            /$defs/file          | source: {type: file, KEY: zz}
            /$defs/cursor        | cursor: {field: a, KEY: zz}
            /$defs/deleted       | deleted: {KEY: zz}
            /$defs/fields        | fields: {KEY: zz}
            /$defs/batch         | batch: {KEY: zz}
            /$defs/transform     | transform: {KEY: zz}
            /$defs/schedule      | schedule: {KEY: zz}
            /$defs/unloadSource  | source: {type: bigquery, KEY: zz}
            /$defs/files         | destination: {uri: out, KEY: zz}
            /$defs/duckdb        | destination: {type: duckdb, path: a, table: t, KEY: zz}
            /$defs/bigquery      | destination: {type: bigquery, table: p.d.t, KEY: zz}
            /$defs/partition     | destination: {type: bigquery, table: p.d.t, partition: {column: a, KEY: zz}}
            """)
    void schemaAndPageHaveTheReadersKeysAndChoices(String pointer, String section) throws IOException {
        boolean unload = pointer.matches(".*/(unloadSource|files)");
        String page = TextFiles.read(ROOT.resolve(unload ? "docs/unload.md" : "docs/export-file.md"));
        String source = unload ? "source: {type: bigquery, parentProject: p, table: d.t}\n" : SOURCE;
        String yaml = (section.startsWith("source") ? "" : source)
                + (section.startsWith("destination") ? "" : DESTINATION)
                + section;
        JsonNode properties = Json.MAPPER.readTree(SCHEMA.toFile()).at(pointer + "/properties");
        List<String> keys = listAfter("The keys here are: ", refusal(yaml.replace("KEY", "unknown")));

        assertThat(properties.fieldNames()).toIterable().containsExactlyInAnyOrderElementsOf(keys);
        for (String key : keys) {
            assertThat(page).containsPattern("`" + key + "[`:]");
            if (properties.get(key).has("enum")) {
                assertThat(properties.get(key).get("enum").valueStream().map(JsonNode::asText))
                        .containsExactlyElementsOf(listAfter("Write one of: ", refusal(yaml.replace("KEY", key))));
            }
        }
    }

    private static List<String> listAfter(String start, String message) {
        assertThat(message).contains(start);
        return Splitter.on(", ")
                .splitToList(message.substring(message.indexOf(start) + start.length(), message.length() - 1));
    }

    private static Schema schema() {
        return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                .getSchema(TextFiles.read(SCHEMA), InputFormat.JSON);
    }

    private static List<Path> pages() throws IOException {
        try (Stream<Path> top = Files.list(ROOT);
                Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
            return Stream.concat(top, docs)
                    .filter(file -> file.toString().endsWith(".md"))
                    .sorted()
                    .toList();
        }
    }

    private static Stream<String> blocks(Path page) {
        return BLOCK.matcher(TextFiles.read(page))
                .results()
                .map(block -> block.group(1).stripTrailing().stripIndent() + "\n");
    }

    private static boolean isExport(String yaml) {
        return yaml.matches("(?ms).*^source:.*") && yaml.matches("(?ms).*^destination:.*");
    }
}
