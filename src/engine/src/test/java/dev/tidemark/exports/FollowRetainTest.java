package dev.tidemark.exports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testkit.firestore.LocalFirestore;
import org.junit.jupiter.api.Test;

class FollowRetainTest extends FollowFixture {
    FollowRetainTest() {
        super(LocalFirestore.shared(), Rig.Into.DUCKDB);
    }

    @Test
    void aFollowerKeepsNewViewsAndPrunesWhileNothingChanges() {
        create("a", "b", "c");
        follow().stop();
        export("append", "cursor: at\nviews: {history: true}\nretain: {history: 1s, deleted: 1s}");
        Followed follower = follow();
        assertThat(rig.count("orders_history")).isEqualTo(3);

        set("a", 2);
        delete("b");

        follower.await(() -> assertThat(history()).containsExactly("a=2", "c=1"));
        set("b", 3);
        awaitLatest(follower, "a=2", "b=3", "c=1");
        assertThat(follower.warnings()).isEmpty();
    }
}
