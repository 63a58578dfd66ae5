package dev.tidemark.spark;

import static dev.tidemark.spark.Shop.BATCHES;
import static dev.tidemark.spark.Shop.BUCKET;
import static dev.tidemark.spark.Shop.DOCUMENTS;
import static dev.tidemark.spark.Shop.READERS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunSummary;
import dev.tidemark.testkit.elasticsearch.ElasticsearchServer;
import dev.tidemark.testkit.firestore.Fault;
import dev.tidemark.testkit.s3.S3Server;
import dev.tidemark.testkit.spark.SparkCluster;
import io.grpc.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The built jar on a real cluster. An application is slow to start, so two serve all the tests. */
@EnabledOnOs(OS.LINUX)
@DisabledIfSystemProperty(named = "cluster", matches = "false")
class ClusterIT {
    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    static Path folder;

    private static SparkCluster cluster;
    private static Shop shop;
    private static Submission first;
    private static Submission second;
    private static List<String> stagedRecords;

    @BeforeAll
    static void runTwoApplications() throws Exception {
        CompletableFuture<?> startingMeanwhile = CompletableFuture.runAsync(ElasticsearchServer::shared);
        cluster = new SparkCluster(
                Path.of(System.getProperty("tidemark.root")), spark(), 2, Shop.variables(Shop.WORKERS_KEY));
        shop = new Shop(folder.resolve("shop"));
        startingMeanwhile.join();
        for (Path export : List.of(
                shop.fromFirestore("documents", BUCKET),
                shop.fromElasticsearch("hits", "SEARCH_KEY"),
                shop.unload("files", "documents"))) {
            assertThat(shop.onOneMachine(export, event -> {}).failure()).isNull();
        }
        shop.elasticsearch.reset();
        loseAnExecutor();
        speculateFailAndStop();
    }

    @AfterAll
    static void stop() {
        Stream.of(first, second)
                .filter(Objects::nonNull)
                .forEach(submission -> submission.process().destroyForcibly());
        if (cluster != null) {
            cluster.close();
        }
        if (shop != null) {
            shop.close();
        }
    }

    private static void loseAnExecutor() throws IOException {
        Path begun = shop.fromFirestore("begun", BUCKET);
        RunSummary cutOff = shop.onOneMachine(begun, event -> {
            if (event instanceof RunEvent.BatchChanged batch && batch.stage() == RunEvent.BatchStage.STAGED) {
                shop.project("begun").denyPermission();
            }
        });
        assertThat(cutOff.status()).isEqualTo(RunSummary.Status.FAILED);
        shop.project("begun").heal();

        Path killed = shop.fromFirestore("killed", BUCKET);
        shop.onceStaging("killed", () -> shop.project("killed").fail(Fault.hangAfter(100)));
        first = submit(
                "first",
                List.of(
                        "--files",
                        String.join(
                                ",",
                                shop.fromElasticsearch("search", "SEARCH_KEY").toString(),
                                begun.resolveSibling("pepper").toString(),
                                begun.resolveSibling("google.json").toString())),
                List.of(Path.of("search.yaml"), begun, killed));
        first.awaitThat(() -> first.log().contains("killed: " + (BATCHES - 1) + " of " + BATCHES));
        assertThat(first.busyExecutors()).hasSize(1);
        cluster.executor(first.application(), first.busyExecutors().get(0)).destroyForcibly();
        assertThat(first.exitCode()).as(first::log).isZero();
    }

    private static void speculateFailAndStop() throws IOException {
        Path slow = shop.fromFirestore("slow", BUCKET);
        shop.onceStaging("slow", () -> shop.project("slow").fail(Fault.hangAfter(100)));
        shop.stallOneStream();
        Path down = shop.fromFirestore("down", BUCKET);
        shop.onceStaging("down", () -> shop.project("down").refuse(Status.UNAVAILABLE));
        Path peppered = shop.fromFirestore("peppered", BUCKET);
        Files.writeString(peppered, Files.readString(peppered).replace("file:pepper", "env:SEARCH_KEY"));
        Path stopped = shop.fromFirestore("stopped", BUCKET);
        shop.onceStaging("stopped", () -> shop.project("stopped").fail(100, Fault.hangAfter(100)));
        second = submit(
                "second",
                List.of(
                        "--class=" + ImpatientMain.class.getName(),
                        "--jars=" + ImpatientMain.jarIn(folder),
                        "--conf=spark.speculation=true",
                        "--conf=spark.speculation.task.duration.threshold=3s",
                        "--conf=spark.serializer=org.apache.spark.serializer.KryoSerializer",
                        "--conf=spark.executorEnv.S3_ID=" + S3Server.ACCESS_KEY),
                List.of(
                        slow,
                        shop.unload("lake", "documents"),
                        down,
                        peppered,
                        // Each process finds a folder of its own under this path.
                        shop.fromFirestore("unshared", "/proc/self/cwd/staging"),
                        shop.fromElasticsearch("keyless", "ONLY_ON_THE_DRIVER"),
                        Files.writeString(
                                folder.resolve("duck.yaml"),
                                "source: {type: file, path: a}\nkey: id\ndestination: {type: duckdb, path: b, table: c}"),
                        folder.resolve("missing.yaml"),
                        stopped));
        second.awaitThat(() -> second.log().contains("stopped: 1 of "));
        second.process().destroy();
        second.exitCode();
        shop.project("stopped").heal();
        stagedRecords = shop.google.objects("staging").stream()
                .filter(name -> name.endsWith(".json"))
                .map(name -> new String(shop.google.object("staging", name), UTF_8))
                .toList();
    }

    @Test
    void elasticsearchGivesTheRowsOfOneMachine() {
        JsonNode summary = first.summary("search");

        assertThat(summary.get("status").asText()).isEqualTo("succeeded");
        assertThat(summary.get("read").asInt()).isEqualTo(DOCUMENTS);
        assertThat(summary.get("published").asInt()).isEqualTo(DOCUMENTS);
        assertThat(shop.rows("search")).hasSize(DOCUMENTS).isEqualTo(shop.rows("hits"));
    }

    @Test
    void firestoreDoesSoThoughAnExecutorIsKilled() {
        assertThat(first.log("killed")).contains("ExecutorLostFailure");
        assertSameDocuments("killed");
    }

    @Test
    void aSpeculativeTaskOvertakesOneThatHangs() {
        assertThat(second.log("slow")).contains("as speculatable", "Killing attempt");
        assertSameDocuments("slow");
    }

    @Test
    void anUnloadWritesEachRowOnceThoughAStreamIsReadTwice() throws Exception {
        assertThat(second.summary("lake").get("status").asText())
                .as(second.log("lake"))
                .isEqualTo("succeeded");
        assertThat(second.log("lake")).contains("Killing attempt");
        assertThat(shop.unloaded("lake")).hasSize(DOCUMENTS).isEqualTo(shop.unloaded("files"));
    }

    @Test
    void readersCapTheTasksThoughMoreCoresAreFree() {
        assertThat(first.mostTasksAtOnce("search")).isEqualTo(READERS);
    }

    @Test
    void theClusterFinishesWhatALaptopBegan() {
        JsonNode summary = first.summary("begun");

        assertThat(summary.get("resumed").asBoolean()).isTrue();
        assertThat(summary.get("read").asInt()).isBetween(1, DOCUMENTS - 1);
        assertSameDocuments("begun");
    }

    @Test
    void aLaptopFinishesWhatWasStoppedOnTheCluster() {
        assertThat(second.summary("stopped").get("status").asText()).isEqualTo("stopped");
        assertThat(second.exitCode()).isEqualTo(130);

        RunSummary summary = shop.onOneMachine(folder.resolve("shop/stopped.yaml"), event -> {});

        assertThat(summary.resumed()).isTrue();
        assertThat(summary.read()).isBetween(1L, DOCUMENTS - 1L);
        assertSameDocuments("stopped");
    }

    @Test
    void aSourceThatStaysDownFailsInItsOwnWordsAndTellsTheWebhook() {
        JsonNode failure = second.summary("down").get("failure");

        assertThat(second.log("down")).contains("failed 4 times");
        assertThat(failure.get("kind").asText()).isEqualTo("passing");
        assertThat(failure.get("problem").asText()).startsWith("On executor").contains("Firestore");
        assertThat(shop.web.requests()).anyMatch(request -> request.body().contains("run of down failed"));
    }

    @Test
    void whatCannotWorkOnAClusterIsNamed() {
        assertRefused("peppered", "has another hashKey");
        assertRefused("unshared", "does not see", "Set staging to a bucket");
        assertRefused("keyless", "On executor", "ONLY_ON_THE_DRIVER is not set");
        assertRefused("duck", "A DuckDB destination is a file on one machine");
        assertRefused("missing", "missing.yaml does not exist");
        assertThat(second.log("lake")).contains("spark.executorEnv.S3_ID puts a secret among Spark's settings");
    }

    @Test
    void executorsLookSecretsUpThemselvesAndNothingRecordsOne() throws IOException {
        assertThat(shop.elasticsearch.requests().stream()
                        .map(request -> request.headers().getFirst("Authorization"))
                        .distinct())
                .containsExactlyInAnyOrder("ApiKey " + Shop.DRIVERS_KEY, "ApiKey " + Shop.WORKERS_KEY);

        Map<String, String> records = new HashMap<>(Map.of("the plan and manifests", String.join("\n", stagedRecords)));
        try (Stream<Path> files = Files.walk(spark())) {
            files.filter(Files::isRegularFile)
                    // The secrets' own files are among those that were sent.
                    .filter(file -> !file.toString().matches(".*(\\.jar|_cache|/pepper|/google.json)"))
                    .forEach(file -> records.put(file.toString(), Submission.text(file)));
        }
        assertThat(String.join("\n", records.values())).contains("\"batches\"", "Spark Properties", "Running task");
        records.forEach((place, text) -> assertThat(Stream.of(
                                Shop.DRIVERS_KEY,
                                Shop.WORKERS_KEY,
                                Shop.HASH_KEY,
                                Shop.TOKEN,
                                "PRIVATE KEY",
                                S3Server.SECRET_KEY)
                        .filter(text::contains))
                .as(place)
                .isEmpty());
    }

    private static void assertSameDocuments(String table) {
        assertThat(shop.rows(table)).hasSize(DOCUMENTS).isEqualTo(shop.rows("documents"));
    }

    private static void assertRefused(String export, String... words) {
        assertThat(second.summary(export).at("/failure/kind").asText())
                .as(second.log(export))
                .isEqualTo("needs_fix");
        assertThat(second.log(export)).contains(words).doesNotContain("Starting task 0.3");
    }

    private static Submission submit(String name, List<String> options, List<Path> exports) throws IOException {
        List<String> sparkOptions = new ArrayList<>(options);
        // The event log holds every setting, and with this pattern hides none.
        for (String setting : List.of("eventLog.enabled=true", "eventLog.dir=" + spark(), "redaction.regex=^$")) {
            sparkOptions.add("--conf=spark." + setting);
        }
        List<String> arguments = new ArrayList<>(
                List.of("--debug", "--home", folder.resolve("driver").toString()));
        exports.forEach(export -> arguments.add(export.toString()));
        Map<String, String> variables = new HashMap<>(Shop.variables(Shop.DRIVERS_KEY));
        variables.put("ONLY_ON_THE_DRIVER", Shop.DRIVERS_KEY);
        return new Submission(spark(), name, cluster.submit(sparkOptions, arguments), variables);
    }

    private static Path spark() {
        return folder.resolve("spark");
    }
}
