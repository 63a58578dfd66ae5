package dev.tidemark.installer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.testkit.elasticsearch.Account;
import dev.tidemark.testkit.elasticsearch.ElasticsearchServer;
import dev.tidemark.testkit.firestore.FirestoreServer;
import dev.tidemark.testkit.firestore.LocalFirestore;
import dev.tidemark.testkit.google.GoogleServer;
import dev.tidemark.testkit.s3.S3Server;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Finds what trimming took from the image: a module of the runtime, a jar or a native library. */
@EnabledOnOs(OS.LINUX)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class AppImageTest {
    private static CopiedImage image;
    private static CompletableFuture<ElasticsearchServer> elasticsearch;

    @TempDir
    Path user;

    @BeforeAll
    static void copy(@TempDir Path folder) throws IOException {
        elasticsearch = CompletableFuture.supplyAsync(ElasticsearchServer::startSecured);
        image = new CopiedImage(folder, "my programs");
    }

    @AfterAll
    static void stop() {
        elasticsearch.join().close();
    }

    /** Java 17 archives no class from a path with a space. */
    @Test
    @Tag("slow")
    void startsFromAnArchiveThatIsMadeWhereTheImageLies(@TempDir Path folder) throws Exception {
        CopiedImage installed = new CopiedImage(folder, "tidemark");
        ProcessBuilder archiving = installed.program(user, installed.file("lib/app/archive-classes"));
        archiving.environment().put("PATH", System.getenv("PATH"));
        CopiedImage.output(archiving);
        ProcessBuilder start = installed.program(user, installed.file("bin/tidemark"), "--version");
        start.environment().put("TIDEMARK_JAVA_OPTS", "-Xlog:class+load:stdout");

        assertThat(CopiedImage.output(start).lines().filter(line -> line.contains(" dev.tidemark.cli.Main ")))
                .singleElement()
                .asString()
                .endsWith("shared objects file");
    }

    @Test
    void runsTheDemo() throws Exception {
        assertThat(image.tidemark(user, "demo", "--headless")).contains("20,000", "Next, try:");
        assertThat(image.tidemark(user, "--version")).matches("tidemark \\d+\\.\\d+.*\\R");
    }

    /** Last, since the server starts meanwhile. */
    @Test
    @Order(Integer.MAX_VALUE)
    void exportsFromElasticsearchOverTls() throws Exception {
        ElasticsearchServer server = elasticsearch.join();
        server.bulk("people", 300, number -> "{\"number\": " + number + "}");
        Files.writeString(user.resolve("password"), Account.EXPORTER.password());
        String export = """
                source:
                  type: elasticsearch
                  url: %s
                  index: people
                  user: exporter
                  password: ${file:password}
                  caFingerprint: %s
                destination: {type: duckdb, path: Zürich.duckdb, table: people}
                """.formatted(server.endpoint(), server.authority().fingerprint());

        assertThat(server.endpoint()).startsWith("https://");
        assertThat(run(export)).contains("\"published\":300");
    }

    @Test
    void exportsFromFirestoreToBigQuery() throws Exception {
        GoogleServer google = GoogleServer.shared();
        String project = LocalFirestore.newProject();
        FirestoreServer.shared().project(project).generateOrders("orders", 300);

        run("""
                source: {type: firestore, project: %s, collection: orders, emulator: "%s"}
                cursor: updatedAt
                staging: gs://staging/work
                destination: {type: bigquery, table: demo-tidemark.raw.orders, credentials: none, endpoint: "%s"}
                """.formatted(project, FirestoreServer.shared().hostAndPort(), google.endpoint()));

        assertThat(google.query("SELECT COUNT(*) AS n FROM raw.orders")).containsExactly(Map.of("n", 300L));
    }

    @Test
    void unloadsParquetToS3() throws Exception {
        GoogleServer google = GoogleServer.shared();
        S3Server s3 = S3Server.shared();
        google.execute("CREATE TABLE raw.sales (id INT64); INSERT INTO raw.sales VALUES (1), (2), (3)");
        Files.writeString(user.resolve("key"), S3Server.SECRET_KEY);

        String summary =
                run("""
                source:
                  type: bigquery
                  parentProject: demo-tidemark
                  table: demo-tidemark.raw.sales
                  credentials: none
                  endpoint: %s
                  storageEndpoint: %s
                destination:
                  uri: s3://lake/sales
                  format: parquet
                  endpoint: %s
                  region: us-east-1
                  accessKeyId: %s
                  secretAccessKey: ${file:key}
                """.formatted(google.endpoint(), google.storageEndpoint(), s3.endpoint(), S3Server.ACCESS_KEY));

        assertThat(summary).contains("\"published\":3,");
        assertThat(s3.objects("lake")).anyMatch(name -> name.endsWith(".parquet"));
    }

    @Test
    void givesACloudJobItsLibraries() throws Exception {
        Files.writeString(user.resolve("orders.yaml"), """
                source: {type: firestore, project: demo-tidemark, collection: orders}
                staging: gs://staging/work
                destination: {type: bigquery, table: demo-tidemark.raw.orders}
                """);

        image.tidemark(user, "deploy", "cloud-run", "orders.yaml", "--folder", "job");

        assertThat(user.resolve("job/lib")).isDirectoryContaining("glob:**/tidemark-engine-*.jar");
    }

    @Test
    void opensTheWindow() throws Exception {
        ProcessBuilder launcher = image.program(user, image.file("bin/tidemark-desktop"), "demo", "--debug");
        Properties menuEntry = new Properties();
        menuEntry.load(new StringReader(Files.readString(image.file("lib/app/tidemark.desktop"))));
        String windowClass = menuEntry.getProperty("StartupWMClass");
        try (Display display = new Display()) {
            Process window = display.start(launcher);
            try {
                await().atMost(Duration.ofMinutes(1))
                        .pollInterval(Duration.ofMillis(250))
                        .until(() ->
                                !window.isAlive() || display.title(windowClass).startsWith("Overview"));
                assertThat(window.isAlive()).as(CopiedImage.errors(launcher)).isTrue();
                assertThat(CopiedImage.errors(launcher))
                        .doesNotContain("WARN", "ERROR", "Error", "Exception in thread");
            } finally {
                window.destroyForcibly().waitFor();
            }
        }
    }

    @Test
    void hasWhatOnlyRealServicesNeed() throws Exception {
        Path probe = Path.of(
                Probe.class.getProtectionDomain().getCodeSource().getLocation().toURI());

        assertThat(CopiedImage.output(image.program(
                        user,
                        image.file("lib/runtime/bin/java"),
                        "-Djava.library.path=" + image.file("lib/app"),
                        "-cp",
                        image.file("lib/app/tidemark.jar") + ":" + probe,
                        Probe.class.getName())))
                .contains("CN=GTS Root R1", "CN=Amazon Root CA 1");
    }

    @Test
    void holdsNothingForTestsSparkOrOtherSystems() throws IOException {
        List<String> entries = new ArrayList<>();
        try (Stream<Path> files = Files.list(image.file("lib/app"))) {
            for (Path jar :
                    files.filter(file -> file.toString().endsWith(".jar")).toList()) {
                try (ZipFile zip = new ZipFile(jar.toFile())) {
                    zip.stream()
                            .filter(entry -> !entry.isDirectory())
                            .map(ZipEntry::getName)
                            .forEach(entries::add);
                }
            }
        }

        assertThat(entries.contains("dev/tidemark/cli/Main.class")).isTrue();
        assertThat(entries.stream()
                        .filter(name -> name.matches("(dev/tidemark/(testkit|spark|installer)|org/apache/spark|scala"
                                + "|org/(junit|assertj|testfx|gaul)|com/google/zetasql)/.*")))
                .isEmpty();
        assertThat(entries.stream().filter(name -> name.matches("(?i).*\\.(dll|dylib|jnilib)|.*osx.*\\.so|.*\\.so_.*")))
                .isEmpty();
    }

    @Test
    void carriesLicencesAndCompletion() {
        assertThat(image.file("lib/app/licences/THIRD-PARTY.txt"))
                .content()
                .contains("org.duckdb:duckdb_jdbc", "org.openjfx:javafx-controls")
                .doesNotContain("junit");
        assertThat(image.file("lib/app/licences/notices")).isDirectoryRecursivelyContaining("glob:**/avro-*/NOTICE");
        assertThat(image.file("lib/runtime/legal/java.base/LICENSE")).content().contains("\"CLASSPATH\" EXCEPTION");
        assertThat(image.file("lib/app/completion.bash")).content().contains("--stage-only");
    }

    private String run(String export) throws IOException, InterruptedException {
        Files.writeString(user.resolve("export.yaml"), export);
        return image.tidemark(user, "run", "export.yaml", "--json");
    }
}
