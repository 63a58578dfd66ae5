package dev.tidemark.internal.connector.firestore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testkit.firestore.FirestoreEmulator;
import org.junit.jupiter.api.condition.EnabledIf;

@EnabledIf("dev.tidemark.testkit.firestore.FirestoreEmulator#isInstalled")
class EmulatorListenTest extends ListenContract {
    EmulatorListenTest() {
        super(FirestoreEmulator.shared());
    }

    /** The emulator answers every commit with a RESET, and names no delete. */
    @Override
    void assertGone(String path) throws InterruptedException {
        assertThat(heard.news()).containsExactly("mismatch");
    }
}
