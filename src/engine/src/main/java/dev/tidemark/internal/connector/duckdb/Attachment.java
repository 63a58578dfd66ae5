package dev.tidemark.internal.connector.duckdb;

import static dev.tidemark.internal.connector.duckdb.Instance.literal;
import static dev.tidemark.internal.spi.warehouse.Dialect.DUCKDB;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import dev.tidemark.internal.connector.duckdb.Instance.Budget;
import dev.tidemark.internal.support.NewFiles;
import dev.tidemark.internal.support.Retries;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.UUID;
import org.apache.commons.io.FileUtils;

/** A file that is attached to an instance. For as long as that lasts, no other process can change it. */
final class Attachment {
    private static final Duration POLL = Duration.ofMillis(20);

    /** A new file is one that DuckDB 1.2 and later can open. */
    private static final String FORMAT = "v1.2.0";

    /** @param catalog the name under which it is attached, quoted */
    record Request(Path file, String catalog, boolean writable) {}

    private final Request request;
    private final Path spill;
    private final boolean present;
    private final Instance instance;
    private final Definitions definitions = new Definitions();
    private final Stopwatch age = Stopwatch.createStarted();

    private Attachment(Request request) throws SQLException {
        this.request = request;
        // Readers may be several, and may not be allowed to write beside the file.
        this.spill = request.writable()
                ? scratchFolder(request.file())
                : FileUtils.getTempDirectory().toPath().resolve("tidemark-" + UUID.randomUUID());
        this.present = request.writable() || Files.exists(request.file());
        this.instance = Instance.take();
    }

    /**
     * A reader sees an empty database where there is no file.
     *
     * @param patience how long to wait for another process to let go
     */
    static Attachment open(Request request, Budget budget, Duration patience) throws SQLException, IOException {
        Attachment attachment = new Attachment(request);
        try {
            attachment.attach(budget, patience);
            return attachment;
        } catch (SQLException | IOException | RuntimeException e) {
            attachment.abandon();
            throw e;
        }
    }

    /** Whoever holds the file for writing owns this folder. */
    static Path scratchFolder(Path file) {
        return file.resolveSibling(file.getFileName() + ".tidemark-spill");
    }

    boolean serves(Request wanted) {
        return present
                && Files.exists(request.file())
                && wanted.catalog().equals(request.catalog())
                && (request.writable() || !wanted.writable());
    }

    /** Not under a raised budget, since letting go makes a checkpoint. */
    boolean isOverdue(Duration longest) {
        return age.elapsed().compareTo(longest) > 0 && !instance.isRaised();
    }

    <T> T use(String schema, Budget budget, DuckSession.Work<T> work) throws SQLException {
        try (DuckSession session = new DuckSession(instance.connect(budget), definitions)) {
            if (present) {
                session.execute("USE " + request.catalog());
                if (!schema.equals("main") && definitions.hasSchema(session, schema)) {
                    session.execute("USE " + request.catalog() + "." + DUCKDB.name(schema));
                }
            }
            return session.interruptibly(work);
        }
    }

    /** The log keeps the changes if this fails. */
    void checkpoint(Budget budget) throws SQLException {
        if (request.writable()) {
            instance.limit(budget);
            instance.execute("CHECKPOINT " + request.catalog());
        }
    }

    /** Writes the log of changes into the file, and lets go of it. */
    void detach() throws SQLException {
        try {
            if (present) {
                instance.execute("DETACH " + request.catalog());
            }
        } catch (SQLException e) {
            abandon();
            throw e;
        }
        instance.giveBack();
    }

    /** Only the end of the instance undoes all that a failure or a user's SQL can leave. */
    void abandon() throws SQLException {
        instance.close();
    }

    private void attach(Budget budget, Duration patience) throws SQLException, IOException {
        instance.spillTo(spill);
        if (!present) {
            return;
        } else if (!Files.exists(request.file())) {
            create();
        }
        instance.limit(budget);
        Stopwatch waited = Stopwatch.createStarted();
        while (true) {
            try {
                instance.execute("ATTACH " + literal(request.file()) + " AS " + request.catalog() + " (TYPE duckdb"
                        + (request.writable() ? ")" : ", READ_ONLY)"));
                break;
            } catch (SQLException e) {
                if (!DuckErrors.isHeld(e) || waited.elapsed().compareTo(patience) > 0) {
                    throw e;
                }
                Retries.pause(POLL);
            }
        }
        age.reset().start();
        if (request.writable()) {
            // What a killed process left.
            FileUtils.deleteQuietly(spill.toFile());
            use("main", budget, session -> {
                LargeRows.keepApartIfAny(session);
                return true;
            });
        }
    }

    /** Under another name first, because DuckDB refuses for good a file whose header a crash cut short. */
    private void create() throws SQLException, IOException {
        Path folder = requireNonNull(request.file().getParent());
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        Path draft = folder.resolve(".tidemark-" + UUID.randomUUID());
        try {
            instance.execute("ATTACH " + literal(draft) + " AS draft (TYPE duckdb, STORAGE_VERSION '" + FORMAT
                    + "'); DETACH draft");
            NewFiles.publish(draft, request.file());
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
