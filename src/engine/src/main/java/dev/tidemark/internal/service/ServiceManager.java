package dev.tidemark.internal.service;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The part of a system that starts a user's process at login, and again when it ends. */
sealed interface ServiceManager permits Systemd, Launchd, TaskScheduler {
    String name();

    /** The file that describes the service. */
    Path file();

    byte[] describe(List<String> command, Map<String, String> environment);

    /**
     * Registers the file, and starts the service anew.
     *
     * @return what the user should know
     */
    List<String> register();

    /** Stops the service and forgets it. The file is still there. */
    void unregister();
}
