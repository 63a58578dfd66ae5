package dev.tidemark.internal.unload;

import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.spi.result.Results;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.support.Events;
import java.time.LocalDate;

/**
 * An unload with its services, for the length of one operation.
 *
 * @param date what {@code @run_date} and {@code {date}} stand for
 */
public record UnloadSession(String run, Unload unload, LocalDate date, Results results, Store folder, Events events)
        implements AutoCloseable {
    String address() {
        return unload.target().place().on(date).address();
    }

    /** Whether the day's folder holds a finished unload, of Tidemark or of another tool. */
    public boolean isFinished() {
        return output().isFinished();
    }

    Output output() {
        return new Output(folder, address(), run);
    }

    @Override
    public void close() {
        results.close();
        folder.close();
    }
}
