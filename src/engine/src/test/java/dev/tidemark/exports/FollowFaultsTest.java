package dev.tidemark.exports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.RunEvent;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.testkit.firestore.Disturbance;
import dev.tidemark.testkit.firestore.Fault;
import dev.tidemark.testkit.firestore.FirestoreServer;
import dev.tidemark.testkit.firestore.Project;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A follower whose source or warehouse fails it. */
@ParameterizedClass
@EnumSource(Rig.Into.class)
class FollowFaultsTest extends FollowFixture {
    FollowFaultsTest(Rig.Into into) {
        super(FirestoreServer.shared(), into);
    }

    @BeforeEach
    void takeTurn(TestInfo test) {
        WarehouseTurns.assumeTurnOf(into, test);
    }

    @ParameterizedTest
    @CsvSource({"append, cursor: at", "merge, ''"})
    void findsTheOneDeleteThatADisturbanceHid(String mode, String cursor) {
        export(mode, cursor);
        create("a", "b", "c", "d", "kept");
        Followed follower = follow();
        List<String> left = new ArrayList<>(List.of("a", "b", "c"));

        for (Disturbance met : List.of(Disturbance.DISCONNECT, Disturbance.RESET, Disturbance.EXISTENCE_FILTER)) {
            String id = left.remove(0);
            project().disturbListeners(met, () -> {
                delete(id);
                set("d", 10 + left.size());
            });
            List<String> expected =
                    new ArrayList<>(left.stream().map(other -> other + "=1").toList());
            expected.addAll(List.of("d=" + (10 + left.size()), "kept=1"));
            awaitLatest(follower, expected.toArray(String[]::new));
        }

        if (appends()) {
            awaitHistory(
                    follower, "a=1", "a gone", "b=1", "b gone", "c=1", "c gone", "d=1", "d=12", "d=11", "d=10",
                    "kept=1");
        }
    }

    @Test
    void repairsWhatItCouldNotCatchUpWith() {
        create("a", "b", "c");
        Followed follower = follow();

        project().disturbListeners(Disturbance.DISCONNECT, () -> {
            set("a", 2);
            set("b", 2);
            create("d");
            delete("c");
            project().fail(3, Fault.unavailableAfter(2));
        });

        awaitLatest(follower, "a=2", "b=2", "d=1");
        awaitHistory(follower, "a=1", "a=2", "b=1", "b=2", "c=1", "c gone", "d=1");
        assertThat(follower.warnings()).anyMatch(warning -> warning.contains("could not catch up"));
    }

    @Test
    void outlastsAnOutageOfEitherSideAndALostReply() {
        create("a", "b");
        AtomicBoolean failBefore = new AtomicBoolean();
        AtomicBoolean failAfter = new AtomicBoolean();
        Followed follower = follow("home", (method, arguments, call) -> {
            boolean publishing = method.equals("transact");
            if (publishing && failBefore.getAndSet(false)) {
                throw TidemarkException.unavailable("The warehouse is down.", "Wait.", null);
            }
            Object result = call.get();
            if (publishing && failAfter.getAndSet(false)) {
                throw TidemarkException.unavailable("The reply was lost.", "Wait.", null);
            }
            return result;
        });
        failBefore.set(true);
        failAfter.set(true);
        delete("a");
        follower.awaitChanges(1);
        follower.await(() -> assertThat(failAfter).isFalse());

        project().disturbListeners(Disturbance.DISCONNECT, () -> {
            set("b", 2);
            project().fail(12, Fault.unavailableAfter(0));
        });
        follower.awaitChanges(2);

        awaitHistory(follower, "a=1", "a gone", "b=1", "b=2");
        assertThat(follower.events(RunEvent.Retrying.class)).hasSizeGreaterThan(12);
    }

    private Project project() {
        return FirestoreServer.shared().project(rig.project);
    }
}
