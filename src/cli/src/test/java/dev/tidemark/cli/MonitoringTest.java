package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.cloud.firestore.Firestore;
import com.google.common.collect.Maps;
import com.google.common.io.Resources;
import dev.tidemark.Tidemark;
import dev.tidemark.api.Health;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TableStatus;
import dev.tidemark.testkit.firestore.LocalFirestore;
import dev.tidemark.testkit.google.Call;
import dev.tidemark.testkit.google.Fault;
import dev.tidemark.testkit.google.GoogleServer;
import dev.tidemark.workbench.Workbench;
import dev.tidemark.workbench.secrets.Keychain;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** How tables are watched from elsewhere: by their status, a webhook, a heartbeat and the service's probes. */
class MonitoringTest extends CommandFixture {
    private static final String ADDRESSES = "webhook: ${env:HOOK}\nheartbeat: ${env:BEAT}\n";
    private static final String ORDERS = """
            source: {type: file, path: orders.jsonl}
            key: id
            destination: {type: duckdb, path: shop.duckdb, table: orders}
            """ + ADDRESSES;
    private static final Map<String, String> STAMPED =
            Map.of("updatedAt", "2025-01-02T00:00:00Z", "email", "jo@example.com");

    private final String project = LocalFirestore.newProject();
    private Receiver receiver;

    @BeforeEach
    void listen() throws IOException {
        receiver = new Receiver(environment);
    }

    @AfterEach
    void stop() {
        receiver.close();
    }

    @Test
    void jobsWithEmptyHomesTellEachChangeOfHealthOnce() throws Exception {
        write("orders.jsonl", "{\"id\": \"a\", \"n\": 1}\n");
        String file = write("orders.yaml", ORDERS);
        job("status", file, "--json").exits(3).has("{'health':'never'}");
        assertThat(folder.resolve("shop.duckdb")).doesNotExist();
        job("test-webhook", file, "--json").exits(0).has("{'reached':['webhook','heartbeat']}");
        assertThat(receiver.messages()).containsExactly("orders test");

        for (String mistake :
                List.of("cursr: n", "schedule: follow", "cursor: ${env:UNSET}", "schedule: evry 5m", "cursor: [n")) {
            write("orders.yaml", mistake + "\n" + ORDERS);
            job("run", file).exits(2);
            assertThat(receiver.messages()).as(mistake).containsExactly("orders failed");
        }
        job("run", file).exits(2);
        assertThat(receiver.messages()).isEmpty();
        write("orders.yaml", ORDERS);
        assertThat(job("status", file).exits(3).out()).contains("failed", "orders.yaml, line");
        assertThat(receiver.heartbeats).hasValue(1);

        job("run", file).exits(0);
        assertThat(receiver.messages()).containsExactly("orders recovered");
        assertThat(receiver.heartbeats).hasValue(2);
        JsonNode status = job("status", file, "--json")
                .exits(0)
                .has("{'health':'ok','lagSeconds':null}")
                .json();
        assertThat(status.at("/verdict/rows").asLong()).isOne();
        assertThat(status.get("runs")).hasSize(7);

        job("status", file, "--max-age", "1ms", "--notify", "--json").exits(3).has("{'health':'stale'}");
        job("status", file, "--max-age", "1ms", "--notify").exits(3);
        assertThat(receiver.messages()).containsExactly("orders stale");

        write("orders.jsonl", "{\"id\": \"a\", \"n\": 2, \"note\": \"x\"}\n");
        job("verify", file).exits(3);
        Tidemark library = Tidemark.open(Path.of(file), environment);
        assertThat(library.status().health()).isEqualTo(Health.DIFFERS);
        job("run", file).exits(0);
        assertThat(receiver.messages()).containsExactly("orders differs", "orders recovered, orders new_columns");

        RunSummary run = library.run();
        assertThat(library.status(Duration.ofHours(1)).runs().get(0).runId()).isEqualTo(run.runId());
    }

    @Test
    void aStatelessJobKeepsEachMembersTimesAndItsStatusIsFree() throws Exception {
        GoogleServer google = GoogleServer.shared();
        String dataset = "watched_" + System.nanoTime();
        google.createDataset(GoogleServer.PROJECT, dataset, "US");
        google.createBucket(dataset, "US");
        put("orders/o1", "Users/u1");
        String shop = shop("""
                destination: {type: bigquery, credentials: none, endpoint: "%s", table: "%s.%s.{name}"}
                schedule: every 5000w
                staging: gs://BUCKET
                """.replace("BUCKET", dataset).formatted(google.endpoint(), GoogleServer.PROJECT, dataset));
        int earlier = google.jobs().size();

        assertThat(job("schedule", "--once", "--json").exits(0).lines()).hasSize(2);
        assertThat(google.jobs().stream().skip(earlier).map(job -> job.labels().get("export")))
                .containsOnly("shop", "shop_orders", "shop_users");
        assertThat(receiver.heartbeats).hasValue(1);

        int jobs = google.jobs().size();
        assertThat(job("schedule", "--once").exits(0).err()).contains("Nothing is due.");
        assertThat(Workbench.open(environment, Keychain.none())
                        .statuses()
                        .cached()
                        .values())
                .as("what the metrics of a new scheduler show")
                .map(TableStatus::health)
                .containsExactly(Health.OK, Health.OK);
        assertThat(health()).containsExactly("ok", "ok");
        job("status", "shop.orders", "--json").exits(0).has("{'export':'shop.orders'}");
        assertThat(google.jobs()).hasSize(jobs);

        String text = Files.readString(Path.of(shop));
        write("home/exports/shop.yaml", text + "overrides: {usres: {fields: {exclude: [email]}}}");
        job("schedule", "--once").exits(2);
        job("run", shop).exits(2);
        write("home/exports/shop.yaml", text);
        assertThat(health()).containsExactly("failed", "failed");
        assertThat(Tidemark.open(Path.of(shop), environment)
                        .member("orders")
                        .status()
                        .health())
                .isEqualTo(Health.FAILED);
        assertThat(receiver.messages()).containsExactly("shop failed");

        Fault outage = google.inject(
                Fault.on(Call.TABLE_GET).containing(dataset).always().answer(403, "accessDenied"));
        try {
            job("run", shop).exits(2);
            job("run", shop).exits(2);
        } finally {
            google.clearFaults();
        }
        assertThat(outage.hits()).isPositive();
        assertThat(receiver.messages()).containsExactly("shop failed");

        put("tags/t1");
        job("schedule", "--once", "--json").exits(0).has("{'export':'shop.tags'}");
        assertThat(receiver.messages()).containsExactly("shop recovered, shop new_member");

        google.execute("DROP TABLE " + dataset + ".tags");
        assertThat(health()).containsExactly("ok", "differs", "ok");

        job("remove", "shop", "--yes").exits(0);
        assertThat(google.tables(dataset)).isEmpty();
        assertThat(google.objects(dataset)).isEmpty();
    }

    @Test
    void theServiceKeepsMembersFollowedAndAnswersProbes() throws Exception {
        put("orders/o1", "users/u1", "logs/l1");
        shop("""
                destination: {type: duckdb, path: ../../shop.duckdb}
                schedule: every 5000w
                flush: 1s
                overrides: {orders: {schedule: follow}, logs: {schedule: follow, paused: true}}
                """);
        write("home/exports/typo.yaml", ORDERS + "shedule: every 1h");
        ByteArrayOutputStream streams = new ByteArrayOutputStream();
        Thread service = new Thread(() -> execute(streams, streams, "schedule", "--port", "0"));
        service.start();
        try {
            Pattern listening = Pattern.compile("(http://127.0.0.1:\\d+)/healthz");
            String address = await().until(() -> listening.matcher(streams.toString(UTF_8)), Matcher::find)
                    .group(1);
            assertThat(get(address + "/healthz")).isEqualTo("ok\n");
            awaitMetric(address, "tidemark_follower_lag_seconds{export=\"shop.orders\"}");
            put("orders/o2");
            awaitMetric(address, "tidemark_published_changes_total{export=\"shop.orders\"} 2.0");
            awaitMetric(address, "tidemark_runs_total{export=\"shop.users\",kind=\"run\",status=\"succeeded\"} 1.0");

            assertThat(get(address + "/metrics"))
                    .contains("tidemark_table_health{export=\"shop.orders\",health=\"ok\"} 1.0")
                    .as("with the follower's verdict")
                    .contains("tidemark_table_rows{export=\"shop.orders\"}")
                    .doesNotContain("shop.logs", Receiver.TOKEN, "jo@example.com");
            assertThat(tidemark("schedule", "list").out()).containsPattern("shop.logs +follow +always +paused");
        } finally {
            service.interrupt();
            service.join();
        }
        assertThat(receiver.messages()).containsExactly("typo failed");
        assertThat(tidemark("runs", "shop.orders", "--json").json().get("runs"))
                .map(run -> run.get("state").asText())
                .containsExactly("stopped");
    }

    /** As a cloud job runs it: with nothing in its home but the export files. */
    private Outcome job(String... arguments) throws IOException {
        for (Path file : files(home())) {
            if (!file.startsWith(home().resolve("exports"))) {
                Files.delete(file);
            }
        }
        return tidemark(arguments);
    }

    private List<String> health() throws IOException {
        return job("status", "--json").lines().stream()
                .map(line -> line.get("health").asText())
                .toList();
    }

    private String shop(String settings) throws IOException {
        return write(
                "home/exports/shop.yaml",
                """
                source: {type: firestore, project: %s, emulator: "%s", collections: ["*"]}
                """.formatted(project, LocalFirestore.shared().hostAndPort()) + ADDRESSES + settings);
    }

    @SuppressWarnings("try") // Closing the client may be interrupted, which fails the test.
    private void put(String... documents) throws Exception {
        try (Firestore client = LocalFirestore.shared().client(project)) {
            LocalFirestore.write(client, Maps.toMap(List.of(documents), name -> STAMPED));
        }
    }

    private static void awaitMetric(String address, String line) {
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(get(address + "/metrics")).contains(line));
    }

    private static String get(String address) throws IOException {
        return Resources.toString(URI.create(address).toURL(), UTF_8);
    }
}
