package dev.tidemark.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.cloud.Timestamp;
import com.google.cloud.firestore.DocumentSnapshot;
import com.google.cloud.firestore.Firestore;
import dev.tidemark.testkit.elasticsearch.ElasticsearchServer;
import dev.tidemark.testkit.firestore.FirestoreServer;
import dev.tidemark.testkit.firestore.LocalFirestore;
import dev.tidemark.testkit.google.GoogleServer;
import dev.tidemark.testkit.s3.S3Server;
import dev.tidemark.workbench.text.ExitCodes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Follows each guide as a new user would, with the local servers in place of the services that it names. */
class GuidesTest extends CommandFixture implements Guide.Reader {
    private static final String END = "## Next";
    private static final String SEARCH = "https://search.example.com:9200";
    private static final List<String> STATUSES = List.of("paid", "shipped", "delivered");

    private final GoogleServer google = GoogleServer.shared();
    private final FirestoreServer firestore = FirestoreServer.start(0);
    private final Map<String, String> addresses = new LinkedHashMap<>();
    private Thread follower;

    @BeforeEach
    void makeTheProjects() {
        google.reset();
        google.createDataset("shop-dwh", "raw", "US");
        google.createDataset("shop-dwh", "scratch", "US");
        google.createDataset("shop-prod", "firestore_export", "US");
    }

    @AfterEach
    void stop() throws InterruptedException {
        if (follower != null) {
            follower.interrupt();
            follower.join();
        }
        firestore.close();
    }

    @Test
    void firestoreToBigQuery() throws Exception {
        Guide guide = new Guide("firestore-to-bigquery", this);
        writeOrders(1, 1200);
        guide.followUpTo("Run again");

        writeOrders(1201, 1201);
        inFirestore(client -> {
            client.document("orders/o3")
                    .update("status", "shipped", "updatedAt", Timestamp.now())
                    .get();
            client.document("orders/o4").delete().get();
        });
        guide.followUpTo(END);
        tidemark("schedule", "list", "--json").exits(0).has("{'run':'30 6 * * *'}");
    }

    @Test
    void elasticsearchToBigQuery() throws IOException {
        ElasticsearchServer search = ElasticsearchServer.shared();
        addresses.put(SEARCH, search.endpoint());
        write("home/search-password", "choose-a-password\n");
        search.createIndex("products", """
                {"mappings": {"properties": {
                  "name": {"type": "keyword"}, "price": {"type": "double"}, "updatedAt": {"type": "date"}}}}""");
        search.bulk("products", 800, number -> product(number, 5 + number % 40));
        search.refresh("products");
        Guide guide = new Guide("elasticsearch-to-bigquery", this);
        guide.followUpTo("Run again");

        search.put("products", "new", product(800, 19));
        search.put("products", "3", product(3, 59));
        search.delete("products", "4");
        search.refresh("products");
        guide.followUpTo(END);
        tidemark("schedule", "list", "--json").exits(0).has("{'run':'every 1h'}");
    }

    @Test
    void leavingTheExtension() throws Exception {
        writeOrders(1, 40);
        google.execute("""
                CREATE TABLE `shop-prod`.firestore_export.orders_raw_changelog (
                  timestamp TIMESTAMP NOT NULL, event_id STRING, document_name STRING, operation STRING,
                  data STRING, old_data STRING, document_id STRING)""");
        inFirestore(client -> google.execute("INSERT INTO `shop-prod`.firestore_export.orders_raw_changelog VALUES "
                + client.collection("orders").get().get().getDocuments().stream()
                        .filter(order -> !order.getId().equals("o17"))
                        .map(GuidesTest::rowOfTheExtension)
                        .collect(joining(", "))));

        new Guide("leaving-the-extension", this).followUpTo(END);
        tidemark("preview", "orders").exits(0);
    }

    @Test
    void runningItInProduction() throws Exception {
        google.createBucket("shop-dwh-staging", "US");
        environment.put("HASH_KEY", "known to this test alone");
        writeOrders(1, 40);
        inFirestore(client -> LocalFirestore.write(
                client,
                Map.of(
                        "users/u1", Map.of("email", "ann@example.com"),
                        "users/u2", Map.of("email", "bo@example.com"),
                        "users/u2/badges/b1", Map.of("kind", "gold"),
                        "sessions/s1", Map.of("user", "u1"),
                        "tags/t1", Map.of("name", "gift"))));
        Guide guide = new Guide("production", this);

        guide.followUpTo("### After the table has its new name");
        google.execute("ALTER TABLE `shop-dwh`.raw.tags RENAME TO labels");
        inFirestore(client -> client.document("users/u2").delete().get());
        guide.followUpTo(END);

        assertThat(google.query("SELECT _id FROM `shop-dwh`.raw.labels")).hasSize(1);
        assertThat(google.query("SELECT _id FROM `shop-dwh`.raw.users")).containsExactly(Map.of("_id", "u1"));
    }

    @Test
    void unload() throws IOException {
        S3Server s3 = S3Server.shared();
        s3.reset();
        environment.put("S3_SECRET", S3Server.SECRET_KEY);
        addresses.put(
                "type: files",
                "type: files\n  endpoint: %s\n  region: %s\n  accessKeyId: %s\n  secretAccessKey: ${env:S3_SECRET}"
                        .formatted(s3.endpoint(), S3Server.REGION, S3Server.ACCESS_KEY));
        google.execute("""
                CREATE TABLE `shop-dwh`.raw.sales (id INT64, total INT64, day DATE);
                INSERT INTO `shop-dwh`.raw.sales
                SELECT n, n, day FROM UNNEST(GENERATE_ARRAY(1, 500)) AS n,
                  UNNEST([DATE '2026-03-01', '2026-03-02', '2026-03-03', '2026-03-04']) AS day""");

        new Guide("unload", this).followUpTo(END);

        assertThat(s3.objects(S3Server.BUCKET))
                .filteredOn(name -> name.endsWith("_SUCCESS"))
                .hasSize(4)
                .contains("sales/dt=2026-03-01/_SUCCESS");
        tidemark("schedule", "list", "--json").exits(0).has("{'run':'0 6 * * *'}");
    }

    @Override
    public void save(String file, String text, boolean append) throws IOException {
        String name = file.replace(Guide.HOME, "home");
        write(name, (append ? Files.readString(folder.resolve(name)) : "") + text);
    }

    /** Of standard error, a guide shows the warnings but not the progress, which depends on the machine's speed. */
    @Override
    public String run(String... words) throws IOException {
        pointAtTheLocalServers();
        String[] arguments = Stream.of(words)
                .map(word -> word.endsWith(".env") || word.startsWith("prod/")
                        ? folder.resolve(word).toString()
                        : word)
                .toArray(String[]::new);
        if (words[0].equals("follow")) {
            follow(arguments);
            return "";
        }
        Outcome outcome = tidemark(arguments);
        assertThat(outcome.code()).as(outcome.out() + outcome.err()).isIn(0, ExitCodes.DIFFERS);
        String warnings = Pattern.compile("(?m)^Warning: .*\\n( .*\\n)*")
                .matcher(outcome.err())
                .results()
                .map(MatchResult::group)
                .collect(joining());
        return (warnings + outcome.out())
                .replace(folder.resolve("prod").toString(), "prod")
                .replace(home().toString(), "/home/you" + Guide.HOME.substring(1))
                .replace(addresses.getOrDefault(SEARCH, SEARCH), SEARCH);
    }

    private void follow(String[] arguments) {
        follower = new Thread(() -> tidemark(arguments));
        follower.start();
        await().atMost(Duration.ofMinutes(1))
                .ignoreExceptions()
                .until(() -> firestore.project("shop-prod").openListeners() > 0
                        && google.query("SELECT 1 AS one FROM `shop-prod`.firestore_export.orders_raw_latest")
                                        .size()
                                == 40);
    }

    private void pointAtTheLocalServers() throws IOException {
        for (Path file : files(folder)) {
            String text = file.toString().endsWith(".yaml") ? Files.readString(file) : "";
            if (!text.isEmpty() && !text.contains("127.0.0.1")) {
                for (Map.Entry<String, String> address : addresses.entrySet()) {
                    text = text.replace(address.getKey(), address.getValue());
                }
                Files.writeString(
                        file,
                        text.replace("type: firestore", "type: firestore\n  emulator: " + firestore.hostAndPort())
                                .replace(
                                        "type: bigquery",
                                        "type: bigquery\n  credentials: none\n  endpoint: " + google.endpoint()
                                                + "\n  storageEndpoint: " + google.storageEndpoint()));
                assertThat(Files.readString(file))
                        .as("a guide must reach no real service")
                        .containsAnyOf("127.0.0.1", "connection:")
                        .doesNotContain("{type:", "https://search");
            }
        }
    }

    private interface FirestoreWork {
        void with(Firestore client) throws Exception;
    }

    @SuppressWarnings("try") // Closing the client may be interrupted, which fails the test.
    private void inFirestore(FirestoreWork work) throws Exception {
        try (Firestore client = firestore.client("shop-prod")) {
            work.with(client);
        }
    }

    private void writeOrders(int first, int last) throws Exception {
        Map<String, Map<String, Object>> orders = new LinkedHashMap<>();
        for (int number = first; number <= last; number++) {
            orders.put(
                    "orders/o" + number,
                    Map.of(
                            "status", STATUSES.get(number % 3),
                            "total", 9.5 + number % 90,
                            "customer", Map.of("city", number % 2 == 0 ? "Lyon" : "Porto"),
                            "updatedAt",
                                    Timestamp.ofTimeSecondsAndNanos(time(number).getEpochSecond(), 0)));
        }
        inFirestore(client -> LocalFirestore.write(client, orders));
    }

    private static String product(int number, int price) {
        return "{\"name\": \"Mug " + number + "\", \"price\": " + price + ".5, \"updatedAt\": \"" + time(number)
                + "\"}";
    }

    private static Instant time(int number) {
        return Instant.parse("2026-01-01T00:00:00Z").plus(Duration.ofHours(number));
    }

    private static String rowOfTheExtension(DocumentSnapshot order) {
        return "(TIMESTAMP '%s', 'e', 'projects/shop-prod/databases/(default)/documents/orders/%s', 'CREATE', '{}', NULL, '%2$s')"
                .formatted(order.getUpdateTime().toSqlTimestamp().toInstant(), order.getId());
    }
}
