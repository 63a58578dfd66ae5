package dev.tidemark.exports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.RunSummary;
import dev.tidemark.testkit.firestore.LocalFirestore;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** A follower's whole life, on any local Firestore. The two share out the pairs of mode and cursor. */
@ParameterizedClass
@EnumSource(Rig.Into.class)
abstract class FollowContract extends FollowFixture {
    FollowContract(LocalFirestore server, Rig.Into into) {
        super(server, into);
    }

    @BeforeEach
    void takeTurn(TestInfo test) {
        WarehouseTurns.assumeTurnOf(into, test);
    }

    void followAndHandOver(String mode, String cursor) {
        export(mode, cursor);
        create("a", "b", "c");
        Followed first = follow();

        set("d", 1);
        set("a", 2);
        delete("b");
        first.awaitPublished(6);

        assertThat(latest()).containsExactly("a=2", "c=1", "d=1");
        RunSummary summary = first.stop();
        assertThat(summary.status()).isEqualTo(RunSummary.Status.STOPPED);
        assertThat(summary.published()).isEqualTo(6);

        set("a", 3);
        set("a", 4);
        delete("c");
        set("b", 2);
        Followed second = follow("another machine", Rig.Tap.NONE);

        awaitLatest(second, "a=4", "b=2", "d=1");

        if (appends()) {
            awaitHistory(second, "a=1", "a=2", "a=4", "b=1", "b gone", "b=2", "c=1", "c gone", "d=1");
        } else {
            awaitHistory(second, "a=4", "b=2", "d=1");
        }
        assertThat(second.stop().resumed()).isTrue();
    }
}
