package dev.tidemark.desktop;

import java.util.List;
import java.util.logging.Logger;

/** Opens the window. It is a plain class because Java refuses to start an Application from the class path. */
public final class Desktop {
    static final String DEMO = "--demo";

    private static final Logger JAVAFX_LOG = Logger.getLogger("javafx");

    private Desktop() {}

    /**
     * Blocks until the window closes. A process can call it once.
     *
     * @param demo whether to start with the sample data
     */
    public static void open(boolean demo) {
        // JavaFX warns of the class path at every start. Google's clients allow no other, so the user can do nothing.
        JAVAFX_LOG.setFilter(
                entry -> !String.valueOf(entry.getMessage()).startsWith("Unsupported JavaFX configuration"));
        DesktopApplication.open(demo ? new String[] {DEMO} : new String[0]);
    }

    public static void main(String[] arguments) {
        open(List.of(arguments).contains(DEMO));
    }
}
