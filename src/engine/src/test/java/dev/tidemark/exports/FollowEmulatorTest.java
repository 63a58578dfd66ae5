package dev.tidemark.exports;

import dev.tidemark.testkit.firestore.FirestoreEmulator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EnabledIf("dev.tidemark.testkit.firestore.FirestoreEmulator#isInstalled")
@Tag("slow")
class FollowEmulatorTest extends FollowContract {
    FollowEmulatorTest(Rig.Into into) {
        super(FirestoreEmulator.shared(), into);
    }

    @ParameterizedTest
    @CsvSource({"append, ''", "merge, cursor: at"})
    void publishesEachChangeOnceAndHandsOverToAnotherMachine(String mode, String cursor) {
        followAndHandOver(mode, cursor);
    }
}
