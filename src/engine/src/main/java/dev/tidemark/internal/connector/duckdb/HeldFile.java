package dev.tidemark.internal.connector.duckdb;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.connector.duckdb.Instance.Budget;
import dev.tidemark.internal.spi.warehouse.WarehouseCode;
import dev.tidemark.internal.support.NewFiles;
import dev.tidemark.internal.support.Retries;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This process's hold on one file, at which its threads take turns: the system's own lock tells only processes apart.
 * Attaching reads every table's definition, so the file stays attached while operations follow each other closely.
 */
final class HeldFile {
    private static final Logger LOG = LoggerFactory.getLogger(HeldFile.class);
    private static final Map<Path, HeldFile> HELD = new ConcurrentHashMap<>();

    private static final Duration LONGEST_WAIT = Duration.ofHours(1);
    private static final Duration IDLE = Duration.ofMillis(100);

    /** Then other programs get a chance, which is long enough for a Tidemark that is waiting. */
    private static final Duration LONGEST_HOLD = Duration.ofSeconds(3);

    private static final Duration CHANCE = Duration.ofMillis(50);

    private final Path file;
    private final ReentrantLock turn = new ReentrantLock(true);
    private final AtomicInteger users = new AtomicInteger();
    private @Nullable Attachment attachment;
    private long uses;

    private HeldFile(Path file) {
        this.file = file;
    }

    static HeldFile join(Path file) {
        HeldFile held = HELD.computeIfAbsent(withoutLinks(file), HeldFile::new);
        held.users.incrementAndGet();
        return held;
    }

    /** After the last user, the file is free at once. */
    void leave() {
        if (users.decrementAndGet() == 0) {
            turn.lock();
            try {
                releaseQuietly();
            } finally {
                turn.unlock();
            }
        }
    }

    <T> T inTurn(Supplier<T> action) {
        try {
            if (!turn.tryLock(LONGEST_WAIT.toMinutes(), TimeUnit.MINUTES)) {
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
            long use = ++uses;
            turn.unlock();
            CompletableFuture.delayedExecutor(IDLE.toMillis(), TimeUnit.MILLISECONDS)
                    .execute(() -> releaseIfIdle(use));
        }
    }

    /** For whoever has the turn, as are the next two. */
    Attachment attached(Attachment.Request request, Budget budget, Duration patience) throws SQLException, IOException {
        if (attachment != null && attachment.isOverdue(LONGEST_HOLD)) {
            release();
            Retries.pause(CHANCE);
        } else if (attachment != null && !attachment.serves(request)) {
            release();
        }
        if (attachment == null) {
            attachment = Attachment.open(request, budget, patience);
        }
        return attachment;
    }

    void release() throws SQLException {
        Attachment ending = attachment;
        attachment = null;
        if (ending != null) {
            ending.detach();
        }
    }

    void abandon() throws SQLException {
        Attachment ending = attachment;
        attachment = null;
        if (ending != null) {
            ending.abandon();
        }
    }

    private void releaseIfIdle(long lastUse) {
        // Whoever has the turn comes here again afterwards.
        if (turn.tryLock()) {
            try {
                if (uses == lastUse) {
                    releaseQuietly();
                }
            } finally {
                turn.unlock();
            }
        }
    }

    /** What was committed is safe in the log, which the next program to open the file takes in. */
    private void releaseQuietly() {
        try {
            release();
        } catch (SQLException e) {
            LOG.debug("The checkpoint failed", e);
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
