package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testkit.firestore.FirestoreServer;
import dev.tidemark.testkit.firestore.LocalFirestore;
import dev.tidemark.testkit.google.GoogleServer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Kills a process at a random one of its calls to Google, and finishes its work from another home. */
@DisabledOnOs(OS.WINDOWS)
@Tag("slow")
class BigQueryCrashTest extends ProcessFixture {
    private static final int DOCUMENTS = 1200;

    private final GoogleServer google = GoogleServer.shared();
    private final String project = LocalFirestore.newProject();

    @Test
    void endsWithTheSameTable() throws IOException {
        long seed = Long.getLong("seed", 20_250_101);
        int kills = Integer.getInteger("kills", 3);
        System.out.println("Crashes with -Dseed=" + seed);
        Random random = new Random(seed);
        FirestoreServer.shared().project(project).generateOrders("orders", DOCUMENTS);
        String export = write(
                "orders.yaml", """
                source: {type: firestore, project: %s, collection: orders, emulator: "%s"}
                cursor: updatedAt
                batch: {documents: 200}
                readers: 2
                staging: gs://staging/work
                destination: {type: bigquery, table: demo-tidemark.raw.orders, credentials: none, endpoint: "%s"}
                """.formatted(project, FirestoreServer.shared().hostAndPort(), google.endpoint()));
        google.reset();
        tidemark("run", export, "--json").exits(0).has("{'published':" + DOCUMENTS + "}");
        int calls = google.requests().size();
        List<Map<String, Object>> expected = content("orders");

        for (int round = 0; round < kills; round++) {
            google.reset();
            // One crash in each equal part of the run.
            int call = 1 + (round * calls + random.nextInt(calls)) / kills;
            try (Child child = start(folder.resolve("other home"), "run", export)) {
                child.runUntil(() -> google.requests().size() >= call);
                assertThat(child.killAfter(Duration.ZERO).code())
                        .as(child.errors())
                        .isIn(137, 0);
            }
            long staged = stagedRows(google.objects("staging").stream()
                    .filter(name -> name.contains("/manifest-"))
                    .map(name -> Outcome.parse(new String(google.object("staging", name), UTF_8)))
                    .toList());

            Outcome run = tidemark("run", export, "--json");
            // A publish that was under way at the crash goes on at the server, and may win.
            run = run.code() == 4 ? tidemark("run", export, "--json") : run;

            String moment = "after call " + call + " of " + calls;
            if (run.exits(0).json().get("published").asLong() > 0) {
                assertThat(run.json().get("read").asLong()).as(moment).isLessThanOrEqualTo(DOCUMENTS - staged);
            }
            assertThat(content("orders")).as(moment).isEqualTo(expected);
            assertThat(content("orders_latest")).as(moment).hasSize(DOCUMENTS);
            assertThat(google.objects("staging")).as(moment).isEmpty();
        }
    }

    private List<Map<String, Object>> content(String table) {
        return google.query("SELECT _key, _version, _cursor, number, total, customer, items, tags FROM raw." + table
                + " ORDER BY _key");
    }
}
