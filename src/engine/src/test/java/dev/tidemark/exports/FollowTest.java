package dev.tidemark.exports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testkit.firestore.FirestoreServer;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
        awaitHistory(follower, "a=1", "b=1");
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
