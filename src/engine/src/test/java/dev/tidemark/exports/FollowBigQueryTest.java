package dev.tidemark.exports;

import static dev.tidemark.exports.OnBothWarehouses.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.cloud.Timestamp;
import com.google.common.io.Resources;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunOptions;
import dev.tidemark.internal.table.state.State;
import dev.tidemark.internal.table.state.StateTable;
import dev.tidemark.testkit.firestore.Disturbance;
import dev.tidemark.testkit.firestore.FirestoreServer;
import dev.tidemark.testkit.firestore.Project;
import dev.tidemark.testkit.google.Call;
import dev.tidemark.testkit.google.Fault;
import dev.tidemark.testkit.google.GoogleServer;
import dev.tidemark.testkit.google.LoggedJob;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Followers that stream into BigQuery, with default settings, and what they cost. */
class FollowBigQueryTest extends FollowFixture {
    private final GoogleServer google = GoogleServer.shared();

    FollowBigQueryTest() {
        super(FirestoreServer.shared(), Rig.Into.BIGQUERY);
    }

    @AfterEach
    void clearFaults() {
        google.clearFaults();
    }

    @BeforeEach
    void useDefaults() {
        rig.settings = "cursor: at";
    }

    @Test
    void streamsWithoutAJobAndKeepsItsPositionFreshThroughAQuietSpell() {
        create("a", "b");
        Followed follower = follow();

        set("a", 2);
        follower.awaitChanges(1);
        int jobs = google.jobs().size();

        delete("b");
        create("c");
        follower.awaitChanges(3);
        assertThat(google.jobs().stream().skip(jobs))
                .noneMatch(job -> job.type() == LoggedJob.Type.LOAD || job.sql().contains("COMMIT"));
        assertThat(latest()).containsExactly("a=2", "c=1");
        assertThat(history()).as("the table itself lags by up to an hour").containsExactly("a=1", "b=1");

        // A listener that reconnects gets a later consistent point at once, without waiting for Firestore's heartbeat.
        Instant quiet = Instant.now();
        long streamed = google.bill().streamedBytes();
        project().disturbListeners(Disturbance.DISCONNECT, () -> {});
        follower.await(() -> assertThat(google.bill().streamedBytes()).isGreaterThan(streamed));
        assertThat(follower.warnings()).isEmpty();
        follower.stop();
        assertThat(rig.tidemark().verify().consistent()).isTrue();
        assertThat(history()).containsExactly("a=1", "a=2", "b=1", "b gone", "c=1");
        assertThat(state().position().time()).isAfter(quiet);
    }

    @Test
    void aTableWithRowAccessPoliciesGetsNoTail() {
        create("a");
        rig.run();
        google.addRowAccessPolicy(rig.dataset, "orders");
        rig.settings += "\nflush: 100ms";
        Followed follower = follow();
        set("a", 2);
        follower.awaitChanges(1);

        assertThat(history()).containsExactly("a=1", "a=2");
        assertThat(rig.tables()).noneMatch(table -> table.contains("tail"));
        assertThat(follower.warnings()).anyMatch(warning -> warning.contains("row access policies"));
    }

    @Test
    void aChangelogGetsEachChangeOnceWithItsMaskedOldDataThroughARunAndARestart() {
        rig.table = "orders_raw_changelog";
        rig.destination = "layout: firebase";
        rig.settings = "fields: {exclude: [card, at]}";
        rig.source = rig.source.replace("}", ", where: [[n, '>', 0]]}");
        set("a", Map.of("n", 1, "card", "4111"));
        set("b", 0);
        Followed first = follow();
        first.await(() -> assertThat(first.events(RunEvent.Following.class)).hasSizeGreaterThan(1));
        int jobs = google.jobs().size();
        Fault lost =
                google.inject(Fault.on(Call.APPEND_ROWS).containing("changelog").loseReply());
        set("a", 2);
        set("b", 1);
        first.awaitChanges(2);
        delete("a");
        first.awaitChanges(3);
        assertThat(lost.hits()).isOne();
        assertThat(google.jobs().stream().skip(jobs)).noneMatch(job -> job.type() == LoggedJob.Type.LOAD);
        assertThatThrownBy(() -> rig.tidemark().erase(List.of("orders/a"))).hasMessageContaining("streamed into");
        assertThat(rig.attempt(RunOptions.DEFAULT.withReload(true).withConfirmed(true))
                        .failure()
                        .problem())
                .contains("streamed into");

        // The run publishes a change that the listener has yet to tell of.
        project().disturbListeners(Disturbance.DISCONNECT, () -> {
            set("b", 2);
            rig.run();
        });
        first.awaitChanges(4);
        set("b", 3);
        first.awaitChanges(5);
        // As after a kill, the position stays behind what was streamed.
        google.inject(Fault.on(Call.APPEND_ROWS)
                .containing("_tidemark_tail_")
                .always()
                .answer(503, "backendError"));
        set("b", 4);
        first.await(() -> assertThat(rig.count("orders_raw_changelog")).isEqualTo(7));
        first.stop();
        google.clearFaults();
        create("c");
        follow("another machine", Rig.Tap.NONE).awaitPublished(1);

        assertThat(
                        rig.rows(
                                "SELECT document_id, operation, data, old_data FROM orders_raw_changelog ORDER BY 1, timestamp"))
                .containsExactly(
                        row("a", "IMPORT", "{\"n\":1}", null),
                        row("a", "UPDATE", "{\"n\":2}", "{\"n\":1}"),
                        row("a", "DELETE", null, "{\"n\":2}"),
                        row("b", "UPDATE", "{\"n\":1}", null),
                        row("b", "UPDATE", "{\"n\":2}", "{\"n\":1}"),
                        row("b", "UPDATE", "{\"n\":3}", "{\"n\":2}"),
                        row("b", "UPDATE", "{\"n\":4}", "{\"n\":3}"),
                        row("c", "CREATE", "{\"n\":1}", null));
    }

    /** The fixture is what the first release's follower stored. It never changes. */
    @Test
    void aTableThatTheReleaseFollowedKeepsItsFlushUntilItsOwnerSetsOne() throws IOException {
        try (Rig released = new Rig(Rig.Into.BIGQUERY, rig.folder, "format_one_followed")) {
            google.execute(Resources.toString(getClass().getResource("format-1/followed.sql"), UTF_8)
                    .replace("FIRESTORE_PROJECT", released.project)
                    // So that it lies in the past by any clock.
                    .replace("2026-12-31", "2025-12-31"));
            released.firestore("orders");
            released.settings = "cursor: at";
            released.set("orders/a", Map.of("n", 3, "at", OnBothWarehouses.stamp(OnBothWarehouses.T)));
            double kept = released.tidemark().preview().followDollarsPerDay();

            try (Followed follower = new Followed(released.engine("home", Rig.Tap.NONE))) {
                follower.awaitChanges(1);
                assertThat(released.rows("SELECT _id, n FROM orders_latest")).containsExactly(row("a", 3L));
                assertThat(follower.warnings())
                        .anyMatch(warning -> warning.matches("An earlier release.* 10s.*\\$5\\.89.*\\$0\\.02.*"));
            }
            assertThat(released.tidemark().preview().followDollarsPerDay()).isCloseTo(kept, withinPercentage(1));

            released.settings = "cursor: at\nflush: 1h";
            new HandFollower(released, released.firestore("orders"));
            released.settings = "cursor: at";
            assertThat(released.tidemark().preview().followDollarsPerDay()).isLessThan(kept / 300);
            assertThat(released.rows("SELECT _id, n FROM orders ORDER BY _id, _read_at"))
                    .containsExactly(row("a", 1L), row("a", 2L), row("a", 3L), row("b", 1L), row("b", null));
        }
    }

    @Test
    void previewsTheCostOfADay() {
        rig.firestore("busy");
        rig.set("busy/first", Map.of("at", Timestamp.now()));
        double tenMegabytes = 6.25 * 1e7 / (1L << 40);
        double hourly = dailyCost("cursor: at");
        assertThat(hourly / 24).isBetween(5 * tenMegabytes, 20 * tenMegabytes);
        assertThat(dailyCost("flush: 1m")).isCloseTo(hourly * 60, withinPercentage(1));

        IntStream.range(0, 124).forEach(i -> rig.set("busy/" + i, Map.of("at", Timestamp.now())));
        double readsMore = (dailyCost("cursor: at") - hourly) / (0.03 / 100_000);
        assertThat(readsMore).isCloseTo(125 - 24, withinPercentage(5));
    }

    private double dailyCost(String settings) {
        rig.settings = settings;
        return rig.tidemark().preview().followDollarsPerDay();
    }

    private State state() {
        return rig.inWarehouse(warehouse -> new StateTable(warehouse).read());
    }

    private Project project() {
        return FirestoreServer.shared().project(rig.project);
    }
}
