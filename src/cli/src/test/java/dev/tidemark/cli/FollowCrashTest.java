package dev.tidemark.cli;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import dev.tidemark.testkit.firestore.Churn;
import dev.tidemark.testkit.firestore.FirestoreServer;
import dev.tidemark.testkit.firestore.LocalFirestore;
import dev.tidemark.testkit.firestore.Project;
import dev.tidemark.testkit.google.Call;
import dev.tidemark.testkit.google.Fault;
import dev.tidemark.testkit.google.GoogleServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Kills a process that follows many exports, in the middle of a flush and of an append, and has another home go on. */
@DisabledOnOs(OS.WINDOWS)
class FollowCrashTest extends ProcessFixture {
    private static final List<String> ROWS = List.of("orders", "_tidemark_rows_carts", "_tidemark_rows_users");

    private final GoogleServer google = GoogleServer.shared();
    private final String id = LocalFirestore.newProject();
    private final Project project = FirestoreServer.shared().project(id);

    @Test
    void losesAndRepeatsNothingWhileAnotherExportFails() throws IOException {
        google.reset();
        Map<String, Churn> churns = Maps.toMap(List.of("orders", "carts", "users"), name -> project.churn(name, 200));
        churns.values().forEach(churn -> churn.commit(200));
        String streams = ", storageEndpoint: '" + google.storageEndpoint() + "'";
        String loaded =
                export("orders", "collection: orders", "raw.orders'", "flush: 100ms\nstaging: gs://staging/work");
        String shop = export("shop", "collections: [carts, users]", "raw.{name}'" + streams, "");
        String snapshot = export("snapshot", "collection: orders", "raw.snapshot', mode: replace", "");
        export("lost", "collection: orders", "missing.orders'", "");

        CompletableFuture<Void> killed = new CompletableFuture<>();
        try (Child first = start(home(), "follow", "--all")) {
            first.runUntil(() -> project.openListeners() == 3);
            churns.values().forEach(churn -> churn.commit(60));
            first.runUntil(() -> rows().equals(List.of(260L, 260L, 260L)));
            Fault flush =
                    google.inject(Fault.on(Call.QUERY).containing("COMMIT").hang());
            // A commit's changes and their position. One append is never written, and the other never acknowledged.
            Fault.Match batch = Fault.on(Call.APPEND_ROWS).containing("rows=61");
            google.inject(batch.hang());
            google.inject(batch.after(1).beforeReply(killed::join));
            churns.values().forEach(churn -> churn.commit(60));
            first.runUntil(() -> flush.hits() > 0 && rows().contains(320L));
            assertThat(first.killAfter(Duration.ZERO).code()).as(first.errors()).isEqualTo(137);
            assertThat(first.errors()).contains("lost", "missing").doesNotContain("snapshot");
        } finally {
            killed.complete(null);
        }
        google.clearFaults();
        churns.values().forEach(churn -> churn.commit(60));
        assertThat(rows()).containsExactlyInAnyOrder(260L, 260L, 320L);

        try (Child second = start(folder.resolve("other home"), "follow", loaded, shop, snapshot, "--json")) {
            second.runUntil(() -> rows().stream().allMatch(rows -> rows == 380));
            assertThat(second.terminate().exits(130).lines())
                    .extracting(line -> line.path("export").asText() + " "
                            + line.path("status").asText())
                    .containsExactlyInAnyOrder(
                            "snapshot failed", "orders stopped", "shop.carts stopped", "shop.users stopped");
        }
        assertThat(rows()).containsOnly(380L);
        churns.forEach(
                (name, churn) -> assertThat(latest(name)).hasSizeLessThan(200).isEqualTo(churn.latest()));
    }

    /** @param table the rest of the destination, from inside the quotes of its table */
    private String export(String name, String collections, String table, String more) throws IOException {
        Path file = Files.createDirectories(home().resolve("exports")).resolve(name + ".yaml");
        return Files.writeString(file, """
                source: {type: firestore, project: %s, emulator: "%s", %s}
                cursor: updatedAt
                destination: {type: bigquery, credentials: none, endpoint: "%s", table: 'demo-tidemark.%s}
                %s
                """.formatted(
                        id, FirestoreServer.shared().hostAndPort(), collections, google.endpoint(), table, more))
                .toString();
    }

    private List<Long> rows() {
        String counts = ROWS.stream()
                .map(table -> "(SELECT COUNT(*) FROM raw." + table + ")")
                .collect(joining(", "));
        return google.query("SELECT " + counts).get(0).values().stream()
                .map(Long.class::cast)
                .toList();
    }

    private Map<Object, Object> latest(String table) {
        return google.query("SELECT _id, number FROM raw." + table + "_latest").stream()
                .collect(toMap(row -> row.get("_id"), row -> row.get("number")));
    }
}
