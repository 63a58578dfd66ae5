package dev.tidemark.workbench.connections;

import dev.tidemark.internal.connector.google.BrowserSignIn;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;

/** "Sign in with Google". */
public final class GoogleSignIn {
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private GoogleSignIn() {}

    /**
     * Waits until the user has answered in the browser, for five minutes at most. An interrupt cancels it.
     *
     * @param clientFile the JSON file of the organisation's OAuth client of type "Desktop app"
     * @param browser opens the page
     * @return a secret for a connection's {@code credentials}, which {@link Connections#save} keeps in the keychain
     */
    public static String signIn(Path clientFile, Consumer<URI> browser) {
        return new BrowserSignIn(clientFile).signIn(browser, PATIENCE);
    }
}
