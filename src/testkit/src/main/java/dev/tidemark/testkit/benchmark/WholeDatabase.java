package dev.tidemark.testkit.benchmark;

import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.cloud.Timestamp;
import com.google.cloud.firestore.Firestore;
import com.google.cloud.firestore.WriteBatch;
import com.google.common.util.concurrent.Futures;
import dev.tidemark.testkit.data.Orders;
import dev.tidemark.testkit.firestore.FirestoreServer;
import dev.tidemark.testkit.google.GoogleServer;
import dev.tidemark.testkit.google.LoggedJob;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A pass over a file of many members in which nothing has changed, as the database grows. */
final class WholeDatabase {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final List<Integer> SIZES = List.of(20, 100, 200);
    private static final int DOCUMENTS = 30;

    private final Rig rig;

    WholeDatabase(Rig rig) {
        this.rig = rig;
    }

    void intoBigQuery() throws IOException {
        Sink.BigQuery sink = Sink.BigQuery.keepingRows();
        try (FirestoreServer server = FirestoreServer.start(0)) {
            Path file = file(server, sink, GoogleServer.PROJECT + ".raw.{name}");
            measure(server, file);
            int before = sink.google().jobs().size();
            rig.tidemark("run", file.toString());
            List<LoggedJob> jobs = sink.google().jobs();
            jobs = jobs.subList(before, jobs.size());
            Report.line("  An idle pass starts %d jobs.", jobs.size());
            Report.atMost(
                    "loads, and queries of any table",
                    (double) jobs.stream()
                            .filter(job -> job.sql() == null || job.sql().contains(".raw."))
                            .count(),
                    0);
        }
    }

    void intoDuckDb() throws IOException {
        try (FirestoreServer server = FirestoreServer.start(0)) {
            measure(server, file(server, new Sink.DuckDb(rig), "{name}"));
        }
    }

    private Path file(FirestoreServer server, Sink sink, String table) throws IOException {
        ObjectNode settings = JSON.valueToTree(sink.settings());
        settings.withObject("/destination").put("table", table);
        settings.putPOJO(
                "source",
                Map.of(
                        "type",
                        "firestore",
                        "project",
                        Origin.PROJECT,
                        "collections",
                        List.of("**"),
                        "emulator",
                        server.hostAndPort()));
        rig.emptyFolder("home");
        Path file = rig.emptyFolder("export").resolve("shop.yaml");
        JSON.writeValue(file.toFile(), settings);
        return file;
    }

    private void measure(FirestoreServer server, Path file) throws IOException {
        List<Double> seconds = new ArrayList<>();
        int written = 0;
        for (int size : SIZES) {
            write(server.client(Origin.PROJECT), written, size);
            rig.once(new Contender(size + " members, " + (size - written) + " of them new", () -> admitting(file)));
            seconds.add(rig.inTurn(new Contender(size + " idle members", () -> idlePass(file, size)))
                    .get(0)
                    .seconds());
            written = size;
        }
        Report.atMost("seconds for the idle pass", seconds.get(2), 20);
        Report.atMost("time for a further member, late against early", each(seconds, 2) / each(seconds, 1), 1.25);
    }

    private static double each(List<Double> seconds, int step) {
        return (seconds.get(step) - seconds.get(step - 1)) / (SIZES.get(step) - SIZES.get(step - 1));
    }

    /** Many new tables at once are held. */
    private Measurement admitting(Path file) throws IOException {
        return rig.tidemark("run", file.toString())
                .then(rig.tidemark("admit", file.toString()))
                .then(rig.tidemark("run", file.toString()));
    }

    private Measurement idlePass(Path file, int members) throws IOException {
        Measurement pass = rig.tidemark("run", "--json", file.toString());
        List<JsonNode> lines = JSON.readerFor(JsonNode.class)
                .<JsonNode>readValues(pass.output())
                .readAll();
        checkState(
                lines.stream()
                                .filter(line ->
                                        line.at("/verdict/outcome").asText().equals("matches")
                                                && line.at("/verdict/rows").asLong() == DOCUMENTS
                                                && line.path("published").asLong() == 0)
                                .count()
                        == members,
                "Not every table matches, or rows were lost or repeated");
        return pass;
    }

    /** Every third collection has no cursor, and the documents of each differ in their fields. */
    private static void write(Firestore client, int from, int to) {
        for (int collection = from; collection < to; collection++) {
            WriteBatch batch = client.batch();
            for (int number = 0; number < DOCUMENTS; number++) {
                Map<String, Object> order = new HashMap<>(Orders.order(number));
                order.put("option" + (collection + number) % 7, number % 5 == 0 ? "n/a" : number);
                order.remove("updatedAt");
                if (collection % 3 != 0) {
                    order.put(
                            "updatedAt",
                            Timestamp.ofTimeSecondsAndNanos(
                                    Orders.updatedAt(number).getEpochSecond(), 0));
                }
                batch.set(client.collection("orders" + collection).document(), order);
            }
            Futures.getUnchecked(batch.commit());
        }
        client.shutdown();
    }
}
