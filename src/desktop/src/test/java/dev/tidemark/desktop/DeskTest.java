package dev.tidemark.desktop;

import dev.tidemark.workbench.secrets.Keychain;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives a test of view models an empty home, and a thread for them. */
public abstract class DeskTest {
    protected final Loop loop = new Loop();
    protected Desk desk;

    @BeforeEach
    void makeDesk(@TempDir Path home) {
        desk = new Desk(home, Keychain.inMemory());
    }

    @AfterEach
    void endWork() {
        loop.close();
    }
}
