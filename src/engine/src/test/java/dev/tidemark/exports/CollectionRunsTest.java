package dev.tidemark.exports;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.firestore.Firestore;
import com.google.common.util.concurrent.Futures;
import dev.tidemark.api.CheckReport;
import dev.tidemark.api.Remedy;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.Verdict;
import dev.tidemark.testkit.firestore.FirestoreServer;
import dev.tidemark.testkit.firestore.LocalFirestore;
import dev.tidemark.testkit.firestore.Project;
import dev.tidemark.testkit.google.GoogleServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Counts and the audit through the whole engine. Every run has an empty home. */
class CollectionRunsTest {
    private static final int SIZE = 600;

    @TempDir
    Path folder;

    private Rig rig;
    private Firestore client;
    private Project project;
    private int homes;

    @AfterEach
    void close() {
        rig.close();
    }

    @Test
    void theAuditKeepsItsPlaceAndSpendingInTheDestinationAndAQuietRunStartsNoJob() {
        fill(Rig.Into.BIGQUERY, ", audit: 400");
        Verdict first = run().verdict();
        long jobs = jobs();

        assertThat(readsOfARun()).isBetween(400L, 500L);
        assertThat(readsOfARun()).isLessThan(100);
        assertThat(jobs()).isEqualTo(jobs);

        Futures.getUnchecked(client.document("orders/o599").update("n", -1));
        rig.source = rig.source.replace("audit: 400", "audit: 650");
        RunSummary finishing = run();
        assertThat(rig.values("SELECT n FROM orders_latest WHERE _id = 'o599'")).containsExactly(-1L);
        assertThat(finishing.verdict().auditedSince()).isAfter(first.auditedSince());
        assertThat(finishing.warnings()).singleElement().asString().contains("this cursor misses changes");
    }

    @Test
    void aTableThatBeganLaterIsHeldAgainstTheSourceFromThere() {
        fill(Rig.Into.DUCKDB, ", audit: 0");
        rig.run(RunOptions.DEFAULT.withSince(
                OnBothWarehouses.T.plus(Duration.ofMinutes(500)).toString()));
        delete("o010", "o510");
        rig.set("orders/early", order(20));
        rig.set("orders/late", order(550));

        assertThat(run().verdict().outcome()).isEqualTo(Verdict.Outcome.MATCHES);
        assertThat(rig.values("SELECT _id FROM orders_latest"))
                .hasSize(100)
                .contains("late")
                .doesNotContain("o510", "early");
    }

    @Test
    void anAdoptedTableGetsLateArrivalsAndItsDeletesWait() {
        fill(Rig.Into.DUCKDB, "");
        rig.execute(
                "CREATE TABLE orders AS SELECT CAST(499 AS BIGINT) AS n, TIMESTAMPTZ '2025-06-01 20:19:00+00' AS \"at\"");
        run();
        delete("o510");
        rig.set("orders/late", order(550));

        Verdict verdict = run().verdict();

        assertThat(verdict.waitingDeletes()).isEqualTo(1);
        assertThat(rig.values("SELECT _id FROM orders WHERE _id IS NOT NULL"))
                .hasSize(101)
                .contains("late", "o510");
    }

    @Test
    void aStraySequenceValueHidesNoLaterChange() {
        fill(Rig.Into.DUCKDB, ", audit: 0");
        rig.settings = "cursor: {field: n, kind: sequence}";
        rig.set("orders/stray", Map.of("n", 99_999_999));
        run();
        rig.set("orders/new", order(600));
        rig.set("orders/o007", order(601));

        assertThat(run().published()).isEqualTo(2);
    }

    @Test
    void anExportWithoutACursorIsToldItsCostAndCanCountInstead() {
        fill(Rig.Into.DUCKDB, "");
        rig.settings = "schedule: {run: every 5m}";
        assertThat(rig.tidemark().preview().warningDetails()).singleElement().satisfies(warning -> {
            assertThat(warning.message()).contains("5,184,000 reads, or about $1.56, a month");
            assertThat(warning.remedies()).containsExactly(Remedy.set("source.withoutCursor", "count"), Remedy.FOLLOW);
        });
        run();

        rig.source = rig.source.replace("}", ", withoutCursor: count, audit: 0}");
        delete("o010");
        rig.set("orders/new", Map.of("n", 1, "added", true));

        assertThat(readsOfARun()).isLessThan(SIZE / 2);
        assertThat(rig.values("SELECT _id FROM orders_latest WHERE added OR _id = 'o010'"))
                .containsExactly("new");
        assertThat(rig.tidemark().preview().warnings()).isEmpty();
    }

    @Test
    void scansThatWouldCostTooMuchGiveWayToCountsAndTheVerdictSaysSo() {
        fill(Rig.Into.DUCKDB, ", audit: 1");
        rig.settings = "schedule: {run: every 1m}";
        LocalFirestore.write(
                client, IntStream.range(0, 200).boxed().collect(toMap(i -> "orders/more" + i, i -> Map.of("n", i))));

        assertThat(run().warnings()).singleElement().asString().contains("$10.37 a month", "later runs go by counts");
        assertThat(readsOfARun()).isLessThan(SIZE / 2);
        assertThat(run().verdict().reason()).contains("go by counts and the audit");
    }

    @Test
    void previewPricesCheckingAndCheckExplainsATtlPolicy() {
        fill(Rig.Into.DUCKDB, "");
        rig.settings += "\nschedule: {run: every 1h}";
        project.admin().setTtlPolicy("orders", "expiresAt");
        run();

        assertThat(rig.tidemark().preview().checking()).satisfies(checking -> {
            assertThat(checking.countReads()).isEqualTo(66);
            assertThat(checking.auditReads()).isEqualTo(SIZE);
            assertThat(checking.dollarsPerMonth()).isBetween(0.019, 0.020);
        });
        assertThat(expiry().outcome()).isEqualTo(CheckReport.Outcome.WARNING);
        assertThat(expiry().detail()).contains("expiresAt", "delete its row too");
        rig.settings += "\ndeletes: ignore";
        assertThat(expiry().detail()).contains("row stays");
    }

    private CheckReport.Finding expiry() {
        return rig.tidemark().check().findings().stream()
                .filter(finding -> finding.subject().equals("Expiry"))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void documentsThatTheTableCannotTellApartAreNotReadByEveryRun() {
        fill(Rig.Into.DUCKDB, "");
        rig.settings = "cursor: at\nkey: [n]\nfields: {exclude: [_id]}";
        Map<String, Map<String, Object>> sharers = new HashMap<>();
        IntStream.range(0, SIZE).forEach(i -> sharers.put("orders/s" + i, order(i)));
        LocalFirestore.write(client, sharers);
        run();
        run();

        rig.source = rig.source.replace("}", ", audit: 0}");
        assertThat(readsOfARun()).isLessThan(100);
    }

    @Test
    @Tag("slow")
    void manyDeletesUnderLongNamesStayWithinTheLengthOfAQuery() {
        String collection = ("shops/" + "x".repeat(1_400) + "/").repeat(3) + "orders";
        rig = new Rig(Rig.Into.BIGQUERY, folder);
        client = rig.firestore(collection);
        rig.source = rig.source.replace("}", ", audit: 0}");
        rig.settings = "cursor: at";
        Map<String, Map<String, Object>> orders = new HashMap<>();
        IntStream.range(1_000, 4_000).forEach(i -> orders.put(collection + "/" + i, order(i)));
        LocalFirestore.write(client, orders);
        run();
        IntStream.range(0, 150)
                .forEach(i -> Futures.getUnchecked(
                        client.document(collection + "/" + (1_000 + 20 * i)).delete()));

        assertThat(Stream.generate(() -> run().verdict().outcome()).limit(5).anyMatch(Verdict.Outcome.MATCHES::equals))
                .isTrue();

        assertThat(rig.count("orders_latest")).isEqualTo(2_850);
    }

    private void fill(Rig.Into into, String moreOfTheSource) {
        rig = new Rig(into, folder);
        client = rig.firestore("orders");
        project = FirestoreServer.shared().project(rig.project);
        rig.source = rig.source.replace("}", moreOfTheSource + "}");
        rig.settings = "cursor: at";
        Map<String, Map<String, Object>> orders = new HashMap<>();
        IntStream.range(0, SIZE)
                .forEach(
                        i -> orders.put("orders/o" + Integer.toString(1_000 + i).substring(1), order(i)));
        LocalFirestore.write(client, orders);
    }

    private static Map<String, Object> order(int minute) {
        return Map.of("n", minute, "at", OnBothWarehouses.stamp(OnBothWarehouses.T.plus(Duration.ofMinutes(minute))));
    }

    private void delete(String... ids) {
        List.of(ids)
                .forEach(id ->
                        Futures.getUnchecked(client.document("orders/" + id).delete()));
    }

    private RunSummary run() {
        return Rig.succeeded(rig.engine("home" + ++homes, Rig.Tap.NONE).run(RunOptions.DEFAULT, event -> {}));
    }

    private long readsOfARun() {
        long before = project.billedReads();
        run();
        return project.billedReads() - before;
    }

    private long jobs() {
        return GoogleServer.shared().jobs().stream()
                .filter(job -> job.toString().contains(rig.dataset))
                .count();
    }
}
