package dev.tidemark.exports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.testkit.firestore.FirestoreServer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A follower with the export's other settings, and beside other operations on its table. */
class FollowTest extends FollowContract {
    FollowTest(Rig.Into into) {
        super(FirestoreServer.shared(), into);
    }

    @ParameterizedTest
    @CsvSource({"append, cursor: at", "merge, ''"})
    void publishesEachChangeOnceAndHandsOverToAnotherMachine(String mode, String cursor) {
        followAndHandOver(mode, cursor);
    }

    @Test
    void sendsNothingWhileNothingChanges() {
        create("a", "b");
        List<String> calls = new CopyOnWriteArrayList<>();
        Followed follower = follow("home", (method, arguments, call) -> {
            calls.add(method);
            return call.get();
        });
        delete("b");
        follower.awaitChanges(1);
        follower.awaitReports(1);
        long reads = FirestoreServer.shared().project(rig.project).readCalls();
        assertThat(calls).contains("transact");
        calls.clear();

        follower.awaitReports(3);

        assertThat(calls).isEmpty();
        assertThat(follower.warnings()).noneMatch(warning -> warning.contains("repair"));
        assertThat(FirestoreServer.shared().project(rig.project).readCalls()).isEqualTo(reads);
        List<RunEvent.Following> reports = follower.events(RunEvent.Following.class);
        assertThat(reports)
                .anyMatch(report -> report.rate() > 0 && !report.lag().isZero());
        assertThat(reports).last().isEqualTo(new RunEvent.Following(1, 3, Duration.ZERO, 0));
    }

    @ParameterizedTest
    @ValueSource(strings = {"append", "merge"})
    void staysAheadOfABackfillThatReadBeforeIt(String mode) {
        export(mode, "");
        create("a", "b", "c");
        Followed follower = follow();
        rig.run(RunOptions.DEFAULT.withStageOnly(true));

        set("a", 2);
        delete("b");
        follower.awaitChanges(2);
        RunSummary backfill = Rig.succeeded(rig.engine("other", Rig.Tap.NONE).run(RunOptions.DEFAULT, event -> {}));

        assertThat(backfill.resumed()).isTrue();
        assertThat(backfill.published()).isZero();
        set("d", 1);
        awaitLatest(follower, "a=2", "c=1", "d=1");
    }

    @Test
    void hearsAgainWhatItPublishedToATableThatWasBeingReloaded() {
        create("a", "b", "c");
        Followed follower = follow();
        RunOptions reload = RunOptions.DEFAULT.withReload(true);
        rig.run(reload.withStageOnly(true));
        set("a", 2);
        delete("b");
        follower.awaitChanges(2);

        assertThat(rig.run(reload).resumed()).isTrue();
        set("d", 1);

        awaitLatest(follower, "a=2", "c=1", "d=1");
    }

    @Test
    void givesWayToANewerFollower() {
        create("a");
        Followed older = follow();
        Followed newer = follow("another machine", Rig.Tap.NONE);

        set("a", 2);

        assertThat(older.end().exitCode()).isEqualTo(4);
        newer.awaitChanges(1);
        awaitHistory(newer, "a=1", "a=2");
    }

    @Test
    void beginsWithAnEmptySourceAndFillsAnEmptiedTableAgain() {
        Followed follower = follow();
        create("a");
        follower.awaitTable(() -> assertThat(rig.types()).containsKey("n"));
        awaitLatest(follower, "a=1");
        set("b", Map.of("n", 1, "note", "a new field"));
        awaitLatest(follower, "a=1", "b=1");
        assertThat(rig.values("SELECT note FROM orders WHERE _id = 'b'")).containsExactly("a new field");

        rig.execute("DELETE FROM orders WHERE TRUE");
        create("c");

        awaitLatest(follower, "a=1", "b=1", "c=1");
    }

    @Test
    void appliesADeleteByARepairWhenFieldsAreTheKey() {
        export("merge", "key: n");
        set("a", 1);
        set("b", 2);
        set("c", 3);
        Followed follower = follow();

        delete("b");

        follower.awaitTable(() ->
                assertThat(rig.values("SELECT _key FROM orders ORDER BY 1")).containsExactly("1", "3"));
    }
}
