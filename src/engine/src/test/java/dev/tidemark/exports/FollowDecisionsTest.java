package dev.tidemark.exports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.support.Retries;
import dev.tidemark.internal.table.state.StateTable;
import dev.tidemark.testkit.firestore.Disturbance;
import dev.tidemark.testkit.firestore.Fault;
import dev.tidemark.testkit.firestore.FirestoreServer;
import dev.tidemark.testkit.firestore.LocalFirestore;
import dev.tidemark.testkit.firestore.Project;
import dev.tidemark.workbench.text.Flags;
import io.grpc.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When a follower repairs, and when it stops. The warehouse plays no part in that, so the quicker one will do. */
class FollowDecisionsTest extends FollowFixture {
    FollowDecisionsTest() {
        super(FirestoreServer.shared(), Rig.Into.DUCKDB);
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

    @Test
    void savesItsPositionAtAStop() {
        create("a");
        Followed follower = follow();
        Instant quiet = Instant.now();
        // A listener that reconnects gets a later consistent point at once, without waiting for Firestore's heartbeat.
        project().disturbListeners(Disturbance.DISCONNECT, () -> {});
        follower.await(() -> assertThat(project().openListeners()).isOne());
        follower.awaitReports(5);
        follower.stop();

        assertThat(rig.inWarehouse(warehouse -> new StateTable(warehouse).read())
                        .position()
                        .time())
                .isAfter(quiet);
    }

    @Test
    void findsADocumentThatOnlyARunSaw() {
        create("a", "b");
        follow().stop();
        create("brief");
        rig.run();
        delete("brief");

        awaitLatest(follow(), "a=1", "b=1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "key: n"})
    void oneDeleteThatItCannotPublishItselfCostsNoWholeRead(String key) {
        export("merge", key);
        fill(2_000);
        Followed follower = follow();
        long before = project().billedReads();

        if (key.isEmpty()) {
            project().disturbListeners(Disturbance.DISCONNECT, () -> delete("o7"));
        } else {
            delete("o7");
        }

        follower.awaitPublished(2_001);
        assertThat(latest()).hasSize(1_999).doesNotContain("o7=7");
        assertThat(project().billedReads() - before).isLessThan(200);
    }

    @Test
    void repairsWhereCountsCannotTellWhichDocumentIsGone() {
        export("merge", "fields: {hash: [_id], hashKey: '${env:HASH_KEY}'}");
        create("a", "b", "c");
        Followed follower = follow();

        project().disturbListeners(Disturbance.DISCONNECT, () -> delete("a"));

        follower.awaitPublished(4);
        assertThat(latest()).hasSize(2);
        assertThat(follower.warnings()).anyMatch(warning -> warning.contains("counts cannot tell"));
    }

    @Test
    void aRepairThatCannotPublishReadsTheCollectionOnce() {
        fill(1_000);
        AtomicInteger refusals = new AtomicInteger(Integer.MIN_VALUE);
        Followed follower = follow("home", (method, arguments, call) -> {
            boolean repairing = Thread.currentThread().getName().contains("follow");
            if (method.equals("transact") && repairing && refusals.get() >= 0 && refusals.incrementAndGet() <= 3) {
                throw CommonCode.QUOTA_EXCEEDED.unavailable("The warehouse refuses.", "Wait.", null);
            }
            return call.get();
        });
        refusals.set(0);
        long before = project().billedReads();

        missAnEdit();

        follower.awaitPublished(1_001);
        assertThat(refusals).hasValueGreaterThan(3);
        // Once for the sample, and once for the rows.
        assertThat(project().billedReads() - before).isLessThan(2 * 1_000 + 300);
    }

    @Test
    void flushesGoOnDuringTheSqlAfterARepair() throws InterruptedException {
        export("append", "after: SELECT 42");
        fill(3);
        AtomicBoolean armed = new AtomicBoolean();
        CountDownLatch running = new CountDownLatch(1);
        Followed follower = follow("home", (method, arguments, call) -> {
            if (armed.get() && method.equals("execute") && arguments[0].equals("SELECT 42")) {
                running.countDown();
                Retries.pause(Duration.ofHours(1));
            }
            return call.get();
        });
        armed.set(true);
        missAnEdit();
        running.await();

        set("o2", 200);

        awaitLatest(follower, "o0=0", "o1=100", "o2=200");
    }

    @Test
    void keepsDeletedDocumentsWhenDeletesAreIgnored() {
        export("merge", "deletes: ignore");
        create("a", "b");
        Followed follower = follow();

        delete("a");
        set("b", 2);

        awaitLatest(follower, "a=1", "b=2");
    }

    @Test
    void stopsRatherThanDeleteMostKeysUnheard() {
        create("a", "b", "c");
        follow().stop();
        delete("a");
        delete("b");

        RunSummary refused = follow().end();

        assertThat(refused.exitCode()).isEqualTo(2);
        assertThat(Flags.remedy(refused.failure())).contains("verify --repair", "--allow-deletes");
        assertThat(latest()).hasSize(3);
        rig.engine("home", Rig.Tap.NONE).repair(true, event -> {});
        Followed follower = follow();
        set("c", 2);
        awaitLatest(follower, "c=2");
        assertThat(follower.warnings()).noneMatch(warning -> warning.contains("repair"));
    }

    @Test
    void refusesWhatCannotBeFollowed() {
        export("replace", "");
        assertThat(follow().end().failure().remedy()).contains("merge");

        export("append", "");
        rig.source = "{type: file, path: data.jsonl}\nkey: id";
        rig.lines("{'id':1}");
        assertThat(follow().end().failure().problem()).contains("Only a Firestore collection");
        assertThat(rig.tidemark().preview().followDollarsPerDay()).isNull();
    }

    @Test
    void needsNoRepairAfterALongAbsenceWithoutDeletes() {
        create("a", "b");
        follow().stop();
        set("a", 2);
        project().expireReadTimes();

        Followed follower = follow();
        follower.awaitChanges(1);
        follower.awaitReports(1);

        assertThat(history()).containsExactly("a=1", "a=2", "b=1");
        assertThat(follower.warnings()).noneMatch(warning -> warning.contains("repair"));
    }

    @Test
    void leavesAGapThatItDidNotCloseToItsSuccessor() throws InterruptedException {
        create("a", "b");
        AtomicBoolean armed = new AtomicBoolean();
        CountDownLatch repairing = new CountDownLatch(1);
        Followed first = follow("home", (method, arguments, call) -> {
            if (armed.get() && method.equals("survey")) {
                repairing.countDown();
                throw TidemarkException.unavailable("The repair is held up.", "Wait.", null);
            }
            return call.get();
        });
        armed.set(true);
        project().disturbListeners(Disturbance.DISCONNECT, () -> {
            set("a", 2);
            project().fail(new Fault(0, Status.FAILED_PRECONDITION));
        });
        repairing.await();
        set("b", 2);
        awaitLatest(first, "a=1", "b=2");
        first.stop();

        awaitLatest(follow("another machine", Rig.Tap.NONE), "a=2", "b=2");

        assertThat(history()).containsExactly("a=1", "a=2", "b=1", "b=2");
    }

    @Test
    void findsAnEditThatWasMadeWhileItsFirstRunWasInterrupted() {
        Object longAgo = OnBothWarehouses.stamp(Instant.EPOCH);
        set("a", Map.of("n", 1, "at", longAgo));
        create("b");
        Runnable stop = () -> {
            throw TidemarkException.stopped();
        };
        follow("home", Rig.Tap.before("transact", stop)).end();
        set("a", Map.of("n", 2, "at", longAgo));

        follow();

        assertThat(history()).containsExactly("a=1", "a=2", "b=1");
    }

    @Test
    void findsADocumentThatItHeardOfJustBeforeALongOutage() {
        create("a", "b");
        Followed follower = follow();
        project().disturbListeners(Disturbance.DISCONNECT, () -> {
            create("brief");
            project().fail(Fault.unavailableAfter(2));
            project().fail(10_000, Fault.unavailableAfter(0));
        });
        follower.await(
                () -> assertThat(follower.events(RunEvent.Retrying.class)).hasSizeGreaterThan(9));

        delete("brief");
        project().heal();

        follower.awaitPublished(4);
        assertThat(history()).containsExactly("a=1", "b=1", "brief=1", "brief gone");
    }

    private void fill(int count) {
        Map<String, Map<String, Object>> documents = new HashMap<>();
        IntStream.range(0, count)
                .forEach(i -> documents.put(
                        "orders/o" + i, Map.of("n", i, "at", OnBothWarehouses.stamp(OnBothWarehouses.T))));
        LocalFirestore.write(client, documents);
    }

    /** Firestore refuses the listener's position, so only a repair finds the edit. */
    private void missAnEdit() {
        project().disturbListeners(Disturbance.DISCONNECT, () -> {
            set("o1", 100);
            project().fail(new Fault(0, Status.FAILED_PRECONDITION));
        });
    }

    private Project project() {
        return FirestoreServer.shared().project(rig.project);
    }
}
