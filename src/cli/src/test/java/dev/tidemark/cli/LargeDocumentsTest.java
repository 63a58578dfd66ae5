package dev.tidemark.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testkit.elasticsearch.ElasticsearchServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The limits on a document hold with the launcher's own options for Java. */
@Tag("slow")
class LargeDocumentsTest extends ProcessFixture {
    private static final String OPTIONS =
            "@" + Path.of("src/main/launcher/java.options").toAbsolutePath();
    private static final String DESTINATION = "\ndestination: {type: duckdb, path: large.duckdb, table: large}";

    @Test
    void documentsOf30MegabytesAreExportedBySeveralReaders() throws IOException {
        // One character beyond Latin-1 doubles the memory that a string takes.
        String text = "{\"id\":%d,\"text\":\"€" + "x".repeat(30_000_000) + "\"}\n";
        String items = IntStream.range(0, 600_000)
                .mapToObj(n -> "{\"n\":" + n + ",\"name\":\"the item with number " + n + "\"}")
                .collect(joining(",", "{\"id\":3,\"items\":[", "]}\n"));
        String export = fileExport(text.formatted(1) + text.formatted(2) + items, "\nbatch: {documents: 1}");

        launch("run", export).exits(0);
        assertThat(rows(export, "SELECT length(text), len(items) FROM large ORDER BY id"))
                .isEqualTo("[[30000001,0],[30000001,0],[null,600000]]");
    }

    @Test
    void aRecordOfTooManyValuesIsRefusedWithItsLimit() throws IOException {
        String export = fileExport("{\"id\":1,\"a\":[" + "{},".repeat(10_000_000) + "{}]}", "");
        assertThat(launch("run", export).refusal(2))
                .contains("large.jsonl, line 1", "more than 4,200,000 JSON tokens", "-Xmx6g");
    }

    @Test
    void theSameHoldsForElasticsearch() throws IOException {
        ElasticsearchServer server = ElasticsearchServer.shared();
        String index = ElasticsearchServer.uniqueName("large");
        server.createIndex(index, "{\"mappings\": {\"enabled\": false}}");
        String export = write(
                "large.yaml",
                "source: {type: elasticsearch, url: '" + server.endpoint() + "', index: " + index + "}" + DESTINATION);
        try {
            server.put(index, "text", "{\"text\":\"€" + "x".repeat(30_000_000) + "\"}");
            server.refresh(index);
            launch("run", export).exits(0);
            assertThat(rows(export, "SELECT length(text) FROM large")).isEqualTo("[[30000001]]");

            server.put(index, "text", "{\"a\":[" + "{},".repeat(2_500_000) + "{}]}");
            server.refresh(index);
            assertThat(launch("run", export).refusal(2)).contains("A document in " + index, "JSON tokens");
        } finally {
            server.deleteIndex(index);
        }
    }

    private String fileExport(String lines, String settings) throws IOException {
        write("large.jsonl", lines);
        return write("large.yaml", "source: {type: file, path: large.jsonl}\nkey: id" + settings + DESTINATION);
    }

    private Outcome launch(String... arguments) throws IOException {
        List<String> program = List.of(OPTIONS, "-cp", System.getProperty("java.class.path"), Main.class.getName());
        try (Child child = new Child(scratch, home(), environment, program, arguments)) {
            return child.finish();
        }
    }
}
