package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testkit.firestore.FirestoreServer;
import dev.tidemark.testkit.firestore.LocalFirestore;
import dev.tidemark.testkit.google.Call;
import dev.tidemark.testkit.google.Fault;
import dev.tidemark.testkit.google.GoogleServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Runs what the Dockerfile of {@code deploy} would: its command line, on its copy of the program and of the home. */
@DisabledOnOs(OS.WINDOWS)
class CloudJobTest extends ProcessFixture {
    private static final int DOCUMENTS = 900;

    private final GoogleServer google = GoogleServer.shared();

    @AfterEach
    void releaseHeldCalls() {
        google.clearFaults();
    }

    /** The limit is counted in work and not in seconds: an attempt gets to stage two batches, and none to load. */
    @Test
    void aFirstLoadCompletesThoughEveryAttemptIsKilledAndStartsWithNothing() throws IOException {
        String project = LocalFirestore.newProject();
        FirestoreServer.shared().project(project).generateOrders("orders", DOCUMENTS);
        String export = write("Jo's \"orders\".yaml", """
                source: {type: firestore, project: %s, collection: orders, emulator: "${env:FIRESTORE}"}
                cursor: updatedAt
                fields: {hash: [receipt], hashKey: "${keychain:hash-key}"}
                batch: {documents: 200}
                readers: 1
                staging: gs://staging/work
                destination: {type: bigquery, table: demo-tidemark.raw.orders, credentials: none, endpoint: "${env:GOOGLE}"}
                """.formatted(project));
        // Loopback cannot be deployed, so the local servers come in only when the image is started.
        environment.putAll(Map.of("FIRESTORE", "firestore.invalid:8080", "GOOGLE", "https://google.invalid"));
        Path image = folder.resolve("my job");
        tidemark("deploy", "cloud-run", export, "--folder", image.toString()).exits(0);
        environment.putAll(Map.of(
                "FIRESTORE",
                FirestoreServer.shared().hostAndPort(),
                "GOOGLE",
                google.endpoint().toString()));
        environment.put("TIDEMARK_HASH_KEY", "from Secret Manager");
        google.reset();

        for (int attempt = 1; attempt <= 2; attempt++) {
            Fault limit = google.inject(Fault.on(Call.OBJECT_INSERT)
                    .containing("/manifest-")
                    .after(2)
                    .hang());
            try (Child job = attempt(image)) {
                job.runUntil(() -> limit.hits() > 0);
                // Cloud Run sends SIGTERM, and SIGKILL if that does not end the task.
                (attempt == 1
                                ? job.terminate().exits(130)
                                : job.killAfter(Duration.ZERO).exits(137))
                        .err()
                        .lines()
                        .forEach(line -> assertThat(Outcome.parse(line).has("severity"))
                                .as(line)
                                .isTrue());
            }
            google.clearFaults();
            assertThat(google.objects("staging"))
                    .filteredOn(name -> name.contains("/manifest-"))
                    .hasSizeGreaterThanOrEqualTo(2 * attempt);
        }
        assertThat(google.tables("raw")).noneMatch(table -> table.equals("orders") && count("orders") > 0);

        try (Child job = attempt(image)) {
            Outcome last = job.finish().exits(0).has("{'resumed':true,'published':" + DOCUMENTS + "}");
            assertThat(last.json().get("export").asText()).isEqualTo("Jo's \"orders\"");
            assertThat(last.json().get("read").asLong()).isLessThan(DOCUMENTS / 3);
        }
        assertThat(count("orders")).isEqualTo(count("orders_latest")).isEqualTo(DOCUMENTS);
        assertThat(google.objects("staging")).isEmpty();
    }

    private Child attempt(Path image) throws IOException {
        Path home = Files.createTempDirectory(scratch, "home");
        PathUtils.copyDirectory(image.resolve("home"), home);
        List<String> program = instruction(image, "ENTRYPOINT ");
        return new Child(
                scratch,
                home,
                environment,
                program.subList(1, program.size()),
                instruction(image, "CMD ").toArray(String[]::new));
    }

    private static List<String> instruction(Path image, String name) throws IOException {
        return Files.readAllLines(image.resolve("Dockerfile")).stream()
                .filter(line -> line.startsWith(name))
                .flatMap(line -> Outcome.parse(line.substring(name.length())).valueStream())
                .map(word -> word.asText().replace("/opt/tidemark", image.toString()))
                .toList();
    }

    private long count(String table) {
        return (Long)
                google.query("SELECT COUNT(*) AS n FROM raw." + table).get(0).get("n");
    }
}
