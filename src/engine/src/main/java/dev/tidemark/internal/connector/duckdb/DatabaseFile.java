package dev.tidemark.internal.connector.duckdb;

import static dev.tidemark.internal.spi.warehouse.Dialect.DUCKDB;

import com.google.common.collect.Comparators;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.connector.duckdb.Instance.Budget;
import dev.tidemark.internal.support.Retries;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One warehouse's way to its file. It waits for other programs, and gives a statement more memory only when it must. */
final class DatabaseFile implements AutoCloseable {
    enum Access {
        /** Sees an empty database where there is no file. */
        READ,
        /** The same, but attached read-only to an instance that ends with the work, which may thus change its settings. */
        READ_ONCE,
        /** For one transaction, which can be run again when it was rolled back. */
        WRITE,
        /** For SQL that may commit in several steps. */
        WRITE_ONCE
    }

    private interface Attempt<T> {
        T with(Budget budget) throws SQLException, IOException;
    }

    private static final int MOST_MEGABYTES = 10_000;

    /** How long an attempt waits for another process to let go of the file. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private static final Duration LEAST_PATIENCE = Duration.ofMillis(500);

    /** Each file has an instance of its own, and their budgets would add up. */
    private static final Lock WRITING = new ReentrantLock(true);

    private final Path file;
    private final String schema;
    private final Retries retries;
    private final Duration patience;
    private @Nullable HeldFile joined;

    DatabaseFile(Path file, String schema, Retries retries) {
        this.file = file.toAbsolutePath();
        this.schema = schema;
        this.retries = retries;
        this.patience = Comparators.max(LEAST_PATIENCE, retries.scaled(PATIENCE));
    }

    /** Whether {@code schema.table} is ambiguous for someone who opens the file, which then names a catalog. */
    boolean isNamedLikeSchema() {
        return stem().equalsIgnoreCase(schema);
    }

    <T> T use(Access access, DuckSession.Work<T> work) {
        HeldFile held = held();
        return inTurn(
                held,
                () -> withEnoughMemory(access != Access.WRITE_ONCE, budget -> {
                    boolean intact = false;
                    try {
                        if (access == Access.READ_ONCE) {
                            held.release();
                        }
                        Attachment attachment = held.attached(request(file, access), budget, patience);
                        T result = access == Access.WRITE
                                ? alone(attachment, budget, work)
                                : attachment.use(schema, budget, work);
                        if (budget.isRaised() && access != Access.READ_ONCE) {
                            checkpointFrugally(held, access);
                        }
                        intact = access == Access.READ || access == Access.WRITE;
                        return result;
                    } finally {
                        if (!intact) {
                            held.abandon();
                        }
                    }
                }));
    }

    <T> T transaction(DuckSession.Work<T> work) {
        return use(Access.WRITE, session -> {
            session.execute("BEGIN");
            T result = work.run(session);
            session.execute("COMMIT");
            return result;
        });
    }

    /** Runs statements that are too large for one transaction, each by itself, so that all or none of them count. */
    void replaceAfter(List<String> statements) {
        HeldFile held = held();
        inTurn(
                held,
                () -> withEnoughMemory(true, budget -> {
                    held.attached(request(file, Access.WRITE), budget, patience);
                    held.release();
                    try (FileCopy copy = new FileCopy(file)) {
                        Attachment attachment = Attachment.open(request(copy.path(), Access.WRITE), budget, patience);
                        try {
                            alone(attachment, new Budget(budget.megabytes(), 1), session -> {
                                for (String statement : statements) {
                                    session.execute(statement);
                                }
                                session.execute("CHECKPOINT");
                                return true;
                            });
                        } finally {
                            attachment.abandon();
                        }
                        copy.replaceOriginal();
                    }
                    return true;
                }));
    }

    @Override
    public synchronized void close() {
        HeldFile leaving = joined;
        joined = null;
        if (leaving != null) {
            leaving.leave();
        }
    }

    private <T> T alone(Attachment attachment, Budget budget, DuckSession.Work<T> work) throws SQLException {
        try {
            WRITING.lockInterruptibly();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw TidemarkException.stopped();
        }
        try {
            return attachment.use(schema, budget, work);
        } finally {
            WRITING.unlock();
        }
    }

    /** Under the least limit that will do, which for a wide table is far less than its statements ask for. */
    private void checkpointFrugally(HeldFile held, Access access) {
        withEnoughMemory(true, budget -> {
            try {
                held.attached(request(file, access), budget, patience).checkpoint(budget);
                return true;
            } finally {
                held.abandon();
            }
        });
    }

    private synchronized HeldFile held() {
        if (joined == null) {
            joined = HeldFile.join(file);
        }
        return joined;
    }

    private <T> T inTurn(HeldFile held, Supplier<T> action) {
        try {
            return retries.call(() -> held.inTurn(action));
        } catch (TidemarkException e) {
            throw e.kind() == TidemarkException.Kind.PASSING ? DuckErrors.stillHeld(e) : e;
        }
    }

    private <T> T withEnoughMemory(boolean repeatable, Attempt<T> attempt) {
        for (Budget budget = Budget.USUAL; ; budget = budget.larger()) {
            try {
                return attempt.with(budget);
            } catch (SQLException e) {
                if (!DuckErrors.isOutOfMemory(e)
                        || !repeatable
                        || budget.larger().megabytes() > MOST_MEGABYTES) {
                    throw DuckErrors.of(file, e);
                }
            } catch (IOException e) {
                throw DuckErrors.of(file, e);
            }
        }
    }

    private Attachment.Request request(Path path, Access access) {
        return new Attachment.Request(path, catalog(), access == Access.WRITE || access == Access.WRITE_ONCE);
    }

    /** The name that DuckDB itself would give, since the user's views and SQL may hold it, unless that is ambiguous. */
    private String catalog() {
        boolean usable = stem().matches("[\\p{L}\\p{N}_ -]+")
                && Stream.of(schema, "main", "memory", "system", "temp", "information_schema", "pg_catalog")
                        .noneMatch(stem()::equalsIgnoreCase);
        return DUCKDB.name(usable ? stem() : "_tidemark_file");
    }

    private String stem() {
        return String.valueOf(file.getFileName()).replaceFirst("(?s)^\\.*([^.]*).*", "$1");
    }
}
