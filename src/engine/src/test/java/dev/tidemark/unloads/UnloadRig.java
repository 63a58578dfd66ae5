package dev.tidemark.unloads;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import dev.tidemark.Impatient;
import dev.tidemark.Tidemark;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException.Kind;
import dev.tidemark.internal.support.Json;
import dev.tidemark.testkit.google.Call;
import dev.tidemark.testkit.google.GoogleServer;
import dev.tidemark.testkit.google.LoggedRequest;
import dev.tidemark.testkit.s3.S3Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** An export file between the BigQuery stand-in and a target, and the means to look at what a run left there. */
abstract class UnloadRig {
    static final String PROJECT = GoogleServer.PROJECT;
    static final String NUMBERS = "query: SELECT n FROM raw.numbers";

    enum Place {
        FOLDER,
        GCS,
        S3
    }

    final GoogleServer google = GoogleServer.shared();
    final List<RunEvent> events = new CopyOnWriteArrayList<>();
    final Map<String, String> environment = new HashMap<>();

    @TempDir
    Path work;

    Place place = Place.FOLDER;
    String s3Endpoint;

    @BeforeEach
    void startAfresh() {
        google.reset();
        environment.put("TIDEMARK_HOME", work.resolve("home").toString());
        environment.put("S3_SECRET", S3Server.SECRET_KEY);
    }

    @AfterEach
    void releaseWhatHangs() {
        google.clearFaults();
    }

    void use(Place chosen) {
        place = chosen;
        if (chosen == Place.S3) {
            S3Server.shared().reset();
            s3Endpoint = S3Server.shared().endpoint().toString();
        }
    }

    void numbers(int count) {
        google.execute(
                "CREATE OR REPLACE TABLE raw.numbers AS SELECT n FROM UNNEST(GENERATE_ARRAY(1, " + count + ")) AS n");
    }

    /** Each argument holds lines of its section. The destination's have defaults that they may replace. */
    Path file(String source, String destination) {
        String usual = """
                type: bigquery
                parentProject: %s
                credentials: none
                endpoint: %s
                storageEndpoint: %s
                """.formatted(PROJECT, google.endpoint(), google.storageEndpoint());
        String scratch = source.contains("aterializationDataset") ? "" : "materializationDataset: scratch\n";
        String yaml = "source:\n" + (usual + scratch + source).indent(2) + "destination:\n"
                + ((destination.contains("uri:") ? "" : target()) + destination).indent(2);
        return write(work.resolve("orders.yaml"), yaml.getBytes(UTF_8));
    }

    Tidemark open(String source, String destination) {
        return Impatient.open(file(source, destination), environment);
    }

    RunSummary run(String source, String destination) {
        events.clear();
        return open(source, destination).run(RunOptions.DEFAULT, events::add);
    }

    /** Also holds the manifest to the files, and the folder to the manifest. */
    RunSummary succeed(String source, String destination) {
        RunSummary summary = run(source, destination);
        assertThat(summary.failure()).isNull();
        assertWhole(summary);
        return summary;
    }

    void assertWhole(RunSummary summary) {
        JsonNode manifest = manifest();
        assertThat(manifest.get("runId").asText()).isEqualTo(summary.runId());
        assertThat(manifest.get("rows").asLong()).isEqualTo(summary.published());
        assertThat(manifest.get("bytes").asLong()).isEqualTo(summary.bytes());
        List<String> expected = new ArrayList<>(List.of("_SUCCESS", "_manifest.json"));
        for (JsonNode file : manifest.get("files")) {
            byte[] content = content(file.get("name").asText());
            assertThat(content).hasSize(file.get("bytes").asInt());
            assertThat(Hashing.sha256().hashBytes(content))
                    .hasToString(file.get("sha256").asText());
            expected.add(file.get("name").asText());
        }
        assertThat(names()).filteredOn(name -> !name.startsWith("mine")).containsExactlyInAnyOrderElementsOf(expected);
        assertNothingUnfinished();
    }

    /** Returns the problem and the remedy. */
    String assertFailed(Kind kind, RunSummary summary) {
        assertThat(summary.failure()).isNotNull();
        assertThat(summary.failure().kind()).as(summary.failure().toString()).isEqualTo(kind);
        assertThat(summary.published()).isZero();
        assertThat(summary.failure().remedy()).doesNotContain("staged", "resume");
        assertNothingUnfinished();
        return summary.failure().problem() + " " + summary.failure().remedy();
    }

    void assertNothingUnfinished() {
        assertThat(google.tables("scratch")).isEmpty();
        if (place == Place.S3) {
            assertThat(S3Server.shared().openUploads(S3Server.BUCKET)).isEmpty();
        }
    }

    void assertHasNumbers(int count) {
        assertThat(parquet("SELECT n FROM files ORDER BY n"))
                .containsExactlyElementsOf(LongStream.rangeClosed(1, count)
                        .mapToObj(Long::toString)
                        .toList());
    }

    List<String> names() {
        Stream<String> all =
                switch (place) {
                    case FOLDER ->
                        Stream.ofNullable(work.resolve("out").toFile().list())
                                .flatMap(Stream::of)
                                .map(name -> "out/" + name);
                    case GCS -> google.objects("staging").stream();
                    case S3 -> S3Server.shared().objects(S3Server.BUCKET).stream();
                };
        return all.filter(name -> name.startsWith("out/") && !name.equals("out/"))
                .map(name -> name.substring("out/".length()))
                .sorted()
                .toList();
    }

    List<String> parts() {
        return names().stream().filter(name -> name.startsWith("part-")).toList();
    }

    byte[] content(String name) {
        try {
            return switch (place) {
                case FOLDER -> Files.readAllBytes(work.resolve("out").resolve(name));
                case GCS -> google.object("staging", "out/" + name);
                case S3 -> S3Server.shared().object(S3Server.BUCKET, "out/" + name);
            };
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The text of the only data file. */
    String text() {
        assertThat(parts()).hasSize(1);
        return new String(content(parts().get(0)), UTF_8);
    }

    void put(String name, String content) {
        if (place == Place.S3) {
            S3Server.shared().put(S3Server.BUCKET, "out/" + name, content.getBytes(UTF_8));
        } else {
            write(work.resolve("out").resolve(name), content.getBytes(UTF_8));
        }
    }

    JsonNode manifest() {
        return Json.read(new String(content("_manifest.json"), UTF_8), JsonNode.class);
    }

    /** What each of these requests asked for. */
    List<String> requests(Call call) {
        return google.requests().stream()
                .filter(request -> request.call() == call)
                .map(LoggedRequest::subject)
                .toList();
    }

    List<String> parquet(String sql) {
        return duck("read_parquet(%s)", sql);
    }

    /** Has DuckDB read all data files as {@code files}. Each row comes as its values' texts, with bars between them. */
    List<String> duck(String reader, String sql) {
        List<String> copies = parts().stream()
                .map(name -> "'" + write(work.resolve("copies").resolve(name), content(name)) + "'")
                .toList();
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement()) {
            statement.execute("SET autoinstall_known_extensions = false; SET TimeZone = 'UTC'");
            statement.execute("CREATE VIEW files AS FROM " + reader.formatted(copies));
            List<String> rows = new ArrayList<>();
            try (ResultSet found = statement.executeQuery("SELECT COLUMNS(*)::VARCHAR FROM (" + sql + ")")) {
                while (found.next()) {
                    List<String> values = new ArrayList<>();
                    for (int i = 1; i <= found.getMetaData().getColumnCount(); i++) {
                        values.add(found.getString(i));
                    }
                    rows.add(String.join("|", values));
                }
            }
            return rows;
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    private String target() {
        return switch (place) {
            case FOLDER -> "uri: out\n";
            case GCS -> "uri: gs://staging/out\n";
            case S3 -> """
                    uri: s3://%s/out/
                    endpoint: %s
                    region: %s
                    accessKeyId: %s
                    secretAccessKey: ${env:S3_SECRET}
                    """.formatted(S3Server.BUCKET, s3Endpoint, S3Server.REGION, S3Server.ACCESS_KEY);
        };
    }

    private static Path write(Path file, byte[] content) {
        try {
            Files.createDirectories(file.getParent());
            return Files.write(file, content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
