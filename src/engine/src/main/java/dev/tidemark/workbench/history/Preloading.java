package dev.tidemark.workbench.history;

import dev.tidemark.internal.support.Json;
import java.util.List;
import java.util.concurrent.Callable;
import javax.net.ssl.SSLContext;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteJDBCLoader;

/** Sets up, on another core, the libraries that a run would otherwise wait for one after another before it reads. */
public final class Preloading {
    private Preloading() {}

    /** Call it once logging is set up, since SLF4J hands out stand-ins to other threads while it starts. */
    public static void start() {
        Thread thread = new Thread(Preloading::load, "tidemark-preloading");
        thread.setDaemon(true);
        thread.start();
    }

    private static void load() {
        for (Callable<?> step : List.<Callable<?>>of(
                SQLiteJDBCLoader::initialize, () -> Json.MAPPER.writerFor(Progress.class), SSLContext::getDefault)) {
            try {
                step.call();
            } catch (Exception | LinkageError e) {
                // Whoever needs the library meets the same failure, and can say what it means.
                LoggerFactory.getLogger(Preloading.class).debug("A library could not be preloaded", e);
            }
        }
    }
}
