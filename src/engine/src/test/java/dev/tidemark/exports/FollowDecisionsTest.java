package dev.tidemark.exports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.testkit.firestore.Disturbance;
import dev.tidemark.testkit.firestore.Fault;
import dev.tidemark.testkit.firestore.FirestoreServer;
import dev.tidemark.testkit.firestore.Project;
import dev.tidemark.workbench.text.Flags;
import io.grpc.Status;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** When a follower repairs, and when it stops. The warehouse plays no part in that, so the quicker one will do. */
class FollowDecisionsTest extends FollowFixture {
    FollowDecisionsTest() {
        super(FirestoreServer.shared(), Rig.Into.DUCKDB);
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
        assertThat(follow().end().failure().problem()).contains("Only Firestore");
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

    private Project project() {
        return FirestoreServer.shared().project(rig.project);
    }
}
