package dev.tidemark.internal.connector.duckdb;

import static dev.tidemark.internal.connector.duckdb.Instance.literal;
import static dev.tidemark.internal.spi.warehouse.Dialect.DUCKDB;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.connector.duckdb.Instance.Budget;
import dev.tidemark.internal.support.NewFiles;
import dev.tidemark.internal.support.Retries;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** Holds the file for the length of one operation, so that other programs can use it in between. */
final class DatabaseFile implements AutoCloseable {
    enum Access {
        /** Sees an empty database where there is no file. */
        READ,
        /** For one transaction, which can be run again when it was rolled back. */
        WRITE,
        /** For SQL that may commit in several steps. */
        WRITE_ONCE
    }

    private static final Duration POLL = Duration.ofMillis(20);
    private static final int MOST_MEGABYTES = 10_000;

    /** A new file is one that DuckDB 1.2 and later can open. */
    private static final String FORMAT = "v1.2.0";

    /** How long an attempt waits for another process to let go of the file. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private static final Duration LEAST_PATIENCE = Duration.ofMillis(500);

    private final Path file;
    private final String schema;
    private final Retries retries;
    private final Duration patience;
    private @Nullable Instance instance;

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
        try {
            return retries.call(() -> FileTurns.take(file, () -> withEnoughMemory(access, work)));
        } catch (TidemarkException e) {
            throw e.kind() == TidemarkException.Kind.PASSING ? DuckErrors.stillHeld(e) : e;
        }
    }

    <T> T transaction(DuckSession.Work<T> work) {
        return use(Access.WRITE, session -> {
            session.execute("BEGIN");
            T result = work.run(session);
            session.execute("COMMIT");
            return result;
        });
    }

    @Override
    public synchronized void close() {
        Instance closing = instance;
        instance = null;
        try {
            if (closing != null) {
                closing.close();
            }
        } catch (SQLException e) {
            throw DuckErrors.of(file, e);
        }
    }

    private synchronized <T> T withEnoughMemory(Access access, DuckSession.Work<T> work) {
        for (Budget budget = Budget.USUAL; ; budget = budget.larger()) {
            try {
                return attached(access, budget, work);
            } catch (SQLException e) {
                if (!DuckErrors.isOutOfMemory(e)
                        || access == Access.WRITE_ONCE
                        || budget.larger().megabytes() > MOST_MEGABYTES) {
                    throw DuckErrors.of(file, e);
                }
            } catch (IOException e) {
                throw DuckErrors.of(file, e);
            }
        }
    }

    private <T> T attached(Access access, Budget budget, DuckSession.Work<T> work) throws SQLException, IOException {
        // Readers may be several, and may not be allowed to write beside the file.
        Path spill = access == Access.READ
                ? FileUtils.getTempDirectory().toPath().resolve("tidemark-" + UUID.randomUUID())
                : file.resolveSibling(file.getFileName() + ".tidemark-spill");
        if (instance == null) {
            instance = new Instance();
        }
        boolean reusable = false;
        try (DuckSession session = instance.session(budget, spill)) {
            boolean present = access != Access.READ || Files.exists(file);
            if (present) {
                attach(session, access);
                if (access != Access.READ) {
                    // What a killed process left. Whoever holds the file owns this folder.
                    FileUtils.deleteQuietly(spill.toFile());
                }
            }
            T result = session.interruptibly(work);
            if (present && access != Access.WRITE_ONCE && !Files.exists(spill)) {
                session.execute("USE memory; DETACH " + catalog());
                reusable = Instance.releaseSpillFolder(session);
            }
            return result;
        } finally {
            // Only the end of the instance undoes all that a failure, a spill or a user's SQL can leave.
            if (!reusable) {
                close();
            }
        }
    }

    private void attach(DuckSession session, Access access) throws SQLException, IOException {
        if (access != Access.READ && !Files.exists(file)) {
            create(session);
        }
        long deadline = System.nanoTime() + patience.toNanos();
        while (true) {
            try {
                session.execute("ATTACH " + literal(file) + " AS " + catalog() + " (TYPE duckdb"
                        + (access == Access.READ ? ", READ_ONLY)" : ")"));
                break;
            } catch (SQLException e) {
                if (!DuckErrors.isHeld(e) || System.nanoTime() - deadline > 0) {
                    throw e;
                }
                Retries.pause(POLL);
            }
        }
        session.execute("USE " + catalog());
        if (!schema.equals("main") && DuckTables.hasSchema(session, schema)) {
            session.execute("USE " + catalog() + "." + DUCKDB.name(schema));
        }
    }

    /** Under another name first, because DuckDB refuses for good a file whose header a crash cut short. */
    private void create(DuckSession session) throws SQLException, IOException {
        Path folder = requireNonNull(file.getParent());
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        Path draft = folder.resolve(".tidemark-" + UUID.randomUUID());
        try {
            session.execute("ATTACH " + literal(draft) + " AS draft (TYPE duckdb, STORAGE_VERSION '" + FORMAT
                    + "'); DETACH draft");
            NewFiles.publish(draft, file);
        } finally {
            Files.deleteIfExists(draft);
        }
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
