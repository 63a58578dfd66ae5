package dev.tidemark.cli;

import dev.tidemark.workbench.Workbench;
import dev.tidemark.workbench.secrets.Keychain;
import java.time.Duration;

/** The command, with waits that suit local servers. */
public final class ImpatientMain {
    static final Duration FIRST_RETRY = Duration.ofMillis(5);

    private ImpatientMain() {}

    public static void main(String[] arguments) {
        System.exit(Main.execute(Workbench.open(System.getenv(), Keychain.system(), FIRST_RETRY), arguments));
    }
}
