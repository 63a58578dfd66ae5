package dev.tidemark.internal.connector.duckdb;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.spi.warehouse.WarehouseCode;
import dev.tidemark.internal.support.NewFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** Lets one thread at a time at a file. The system's own lock tells only processes apart. */
final class FileTurns {
    private static final Map<Path, Lock> LOCKS = new ConcurrentHashMap<>();
    private static final int LONGEST_WAIT_MINUTES = 60;

    private FileTurns() {}

    static <T> T take(Path file, Supplier<T> action) {
        Lock lock = LOCKS.computeIfAbsent(withoutLinks(file), path -> new ReentrantLock(true));
        try {
            if (!lock.tryLock(LONGEST_WAIT_MINUTES, TimeUnit.MINUTES)) {
                throw WarehouseCode.DATABASE_BUSY.unavailable(
                        "Another export or query has kept " + file + " busy for an hour.",
                        "Stop it or let it end, and try again.",
                        null);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw TidemarkException.stopped();
        }
        try {
            return action.get();
        } finally {
            lock.unlock();
        }
    }

    private static Path withoutLinks(Path file) {
        Path existing = NewFiles.nearestExisting(file);
        try {
            return existing.toRealPath().resolve(existing.relativize(file)).normalize();
        } catch (IOException e) {
            throw DuckErrors.of(file, e);
        }
    }
}
