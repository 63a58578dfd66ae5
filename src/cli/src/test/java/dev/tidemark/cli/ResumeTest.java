package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Throwables;
import dev.tidemark.testkit.firestore.Fault;
import dev.tidemark.testkit.firestore.FirestoreServer;
import dev.tidemark.testkit.firestore.LocalFirestore;
import dev.tidemark.testkit.firestore.Project;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Signals to a real process that copies Firestore into DuckDB. {@code -Dseed} and {@code -Dkills} vary the crashes. */
@DisabledOnOs(OS.WINDOWS)
class ResumeTest extends ProcessFixture {
    private static final int DOCUMENTS = 6000;
    private static final String CONTENT = """
            SELECT count(*), md5(string_agg(o::VARCHAR, '' ORDER BY _key)), (SELECT count(*) FROM orders_latest)
            FROM (SELECT * EXCLUDE (_read_at, _inserted_at) FROM orders) o""";

    private final String projectId = LocalFirestore.newProject();
    private final Project project = FirestoreServer.shared().project(projectId);

    @BeforeEach
    void generate() {
        project.generateOrders("orders", DOCUMENTS);
    }

    @Test
    void sigtermStopsARunThatWaitsAndTheNextOneResumes() throws Exception {
        String export = export("stopped");
        project.limitRate(500);
        try (Child child = start(home(), "run", export, "--json")) {
            child.runUntil(() -> !manifests("stopped").isEmpty());
            project.fail(100, Fault.hangAfter(0));
            assertThat(tidemark("run", export).refusal(4)).contains("Another run");
            child.runUntil(() -> child.errors().contains("%"));

            // The summary is printed only if the run ends in order within the few seconds that it is given.
            Outcome stopped = child.terminate().exits(130).has("{'status':'stopped','published':0}");
            assertThat(stopped.err())
                    .containsPattern("(?m)^orders: reading \\d+%")
                    .contains("Run the export again to resume.")
                    .doesNotContain("\r", "\033", "Exception");
        }
        project.heal();
        project.limitRate(0);
        long staged = stagedRows("stopped");

        tidemark("run", export, "--json")
                .exits(0)
                .has("{'resumed':true,'read':" + (DOCUMENTS - staged) + ",'published':" + DOCUMENTS + "}");

        assertThat(staged).isBetween(1L, DOCUMENTS - 1L);
        assertThat(tidemark("runs", "--json").json().get("runs"))
                .map(run -> run.get("state").asText())
                .containsExactly("succeeded", "superseded", "stopped");
        assertThat(rows(export, CONTENT)).isEqualTo(undisturbed());
    }

    @Test
    @Tag("slow")
    void killedAtRandomMomentsItEndsWithTheSameTable() throws IOException {
        long seed = Long.getLong("seed", 20_250_101);
        System.out.println("Crashes with -Dseed=" + seed);
        Random random = new Random(seed);
        String expected = undisturbed();
        int partly = 0;

        for (int round = 0; round < Integer.getInteger("kills", 2); round++) {
            String name = "killed" + round;
            String export = export(name);
            // Half of the crashes fall into the reading, and half into the load, the publish and the cleaning after it.
            boolean whileReading = round % 2 == 0;
            crash(
                    name,
                    export,
                    whileReading ? 1 + random.nextInt(DOCUMENTS * 3 / 4) : DOCUMENTS,
                    random.nextInt(whileReading ? 50 : 700),
                    round % 3 != 0);
            long staged = stagedRows(name);
            long billed = project.billedReads();

            JsonNode run = tidemark("run", export, "--json").exits(0).json();

            if (run.get("published").asLong() > 0) {
                partly += staged < DOCUMENTS ? 1 : 0;
                assertThat(run.get("resumed").asBoolean()).as(name).isTrue();
                assertThat(run.get("read").asLong()).as(name).isEqualTo(DOCUMENTS - staged);
                assertThat(project.billedReads() - billed).as(name).isLessThan(DOCUMENTS - staged + 100);
            }
            assertThat(rows(export, CONTENT)).as(name).isEqualTo(expected);
            assertThat(files(folder.resolve(name + "/staging"))).as(name).isEmpty();
        }
        assertThat(partly).as("crashes that left some batches unread").isPositive();
    }

    /** Kills a run some milliseconds after it has staged so many rows. */
    private void crash(String name, String export, int rows, int millis, boolean otherHome) throws IOException {
        project.limitRate(2000);
        try (Child child = start(otherHome ? folder.resolve("other home") : home(), "run", export)) {
            child.runUntil(() -> stagedRows(name) >= rows);
            assertThat(child.killAfter(Duration.ofMillis(millis)).code())
                    .as(child.errors())
                    .isIn(137, 0);
        }
        project.limitRate(0);
    }

    private String undisturbed() throws IOException {
        String export = export("undisturbed");
        tidemark("run", export).exits(0);
        String content = rows(export, CONTENT);
        assertThat(content).startsWith("[[" + DOCUMENTS + ",");
        return content;
    }

    private String export(String name) throws IOException {
        return write(name + "/orders.yaml", """
                source: {type: firestore, project: %s, collection: orders, emulator: "%s"}
                cursor: updatedAt
                batch: {documents: 500}
                readers: 2
                staging: staging
                destination: {type: duckdb, path: shop.duckdb, table: orders}
                """.formatted(
                        projectId, FirestoreServer.shared().hostAndPort()));
    }

    private long stagedRows(String name) {
        return stagedRows(manifests(name));
    }

    private List<JsonNode> manifests(String name) {
        while (true) {
            try {
                List<JsonNode> manifests = new ArrayList<>();
                for (Path file : files(folder.resolve(name + "/staging"))) {
                    if (file.getFileName().toString().matches("manifest-.*\\.json")) {
                        manifests.add(Outcome.parse(Files.readString(file)));
                    }
                }
                return manifests;
            } catch (IOException | UncheckedIOException e) {
                // The run may remove a file while the folder is walked.
                assertThat(Throwables.getRootCause(e)).isInstanceOf(NoSuchFileException.class);
            }
        }
    }
}
