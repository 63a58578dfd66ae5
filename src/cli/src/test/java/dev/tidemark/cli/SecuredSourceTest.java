package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testkit.elasticsearch.Account;
import dev.tidemark.testkit.elasticsearch.ElasticsearchServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What the process says and leaves behind, on a real Elasticsearch with TLS and passwords. */
@Tag("slow")
class SecuredSourceTest extends ProcessFixture {
    private static final String PASSWORD = Account.EXPORTER.password();
    private static final String HASH_KEY = "key-7f3a9c1e5b";
    private static final String MASKED = "classified";
    private static ElasticsearchServer server;

    private String export;

    @BeforeAll
    static void fillIndex() {
        server = ElasticsearchServer.startSecured();
        server.createIndex(
                "people", "{\"mappings\": {\"dynamic\": false, \"properties\": {\"at\": {\"type\": \"date\"}}}}");
        // Rare fields are missed by the sample, so some documents take the way through the spill file.
        server.bulk("people", 3000, number -> """
                {"at": %d, "city": "Visible", "email": "classified-%d", "card": {"number": "classified"}%s}""".formatted(
                        1_735_689_600_000L + number, number, number % 100 == 37 ? ", \"rare" + number + "\": 1" : ""));
        server.refresh("people");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @BeforeEach
    void describeExport() throws IOException {
        environment.put("HASH_KEY", HASH_KEY);
        export = """
                source:
                  type: elasticsearch
                  url: %s
                  index: people
                  user: exporter
                  password: ${file:%s}
                  caFingerprint: %s
                cursor: at
                fields:
                  exclude: [card]
                  hash: [email]
                  hashKey: ${env:HASH_KEY}
                staging: staging
                destination: {type: duckdb, path: people.duckdb, table: people}
                """.formatted(
                        server.endpoint(),
                        Files.writeString(scratch.resolve("password"), PASSWORD),
                        server.authority().fingerprint());
    }

    @Test
    void aWrongFile() throws IOException {
        assertThat(process("run", folder.resolve("people.yaml").toString()).refusal(2))
                .contains("people.yaml is neither a file");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aWrongKey() throws IOException {
        assertThat(refusal(export.replace("index:", "indx:"), 2))
                .contains("people.yaml, line 4", "Did you mean index?");
    }

    @Test
    void aWrongIndex() throws IOException {
        assertThat(refusal(export.replace("index: people", "index: poeple"), 2)).contains("poeple");
    }

    @Test
    void aWrongAddress() throws IOException {
        String closed;
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            closed = "127.0.0.1:" + socket.getLocalPort();
        }
        assertThat(refusal(export.replace(server.endpoint(), "https://" + closed), 1))
                .contains(closed);
    }

    @Test
    void aWrongPassword() throws IOException {
        Files.writeString(scratch.resolve("password"), "hunter2");

        assertThat(refusal(export, 2)).contains("password");
        assertThat(process("run", write("people.yaml", export), "--debug") + contents(folder))
                .doesNotContain("hunter2");
    }

    @Test
    void noSecretAndNoMaskedValueIsShownOrKept() throws IOException {
        String file = write("people.yaml", export);
        List<String> seen = new ArrayList<>();

        seen.add(process("run", file, "--stage-only", "--debug").exits(0).toString());
        assertThat(contents(folder.resolve("staging"))).contains("Visible");
        seen.add(contents(folder));
        seen.add(process("run", file, "--debug").exits(0).toString());
        for (String command : List.of("check", "preview", "verify", "runs", "query")) {
            seen.add(tidemark(command, file, "--json", "--debug").exits(0).toString());
        }
        seen.add(rows(file, "SELECT * FROM people") + rows(file, "SELECT * FROM _tidemark_people") + contents(folder));

        assertThat(rows(file, "SELECT count(DISTINCT email) FROM people")).isEqualTo("[[3000]]");
        String header = Base64.getEncoder().encodeToString(("exporter:" + PASSWORD).getBytes(UTF_8));
        assertThat(Stream.of(PASSWORD, header, HASH_KEY, MASKED))
                .noneMatch(secret -> seen.stream().anyMatch(text -> text.contains(secret)));
    }

    /** The logbook, and the history and the lock in the home, are all that a refused run may write. */
    private String refusal(String yaml, int code) throws IOException {
        String message = process("run", write("people.yaml", yaml)).refusal(code);
        assertThat(files(folder))
                .filteredOn(file -> !file.startsWith(home()))
                .containsExactlyInAnyOrder(folder.resolve("people.yaml"), folder.resolve("people.duckdb"));
        assertThat(rows(write("people.yaml", export), "SELECT table_name FROM duckdb_tables()"))
                .isEqualTo("[[\"_tidemark__log_people\"]]");
        return message;
    }

    /** Every file's name and text, unpacked where it is gzip. */
    private static String contents(Path root) throws IOException {
        StringBuilder contents = new StringBuilder();
        for (Path file : files(root)) {
            try (InputStream raw = Files.newInputStream(file);
                    InputStream in = file.toString().endsWith(".gz") ? new GZIPInputStream(raw) : raw) {
                contents.append(file).append(new String(in.readAllBytes(), UTF_8));
            }
        }
        return contents.toString();
    }
}
