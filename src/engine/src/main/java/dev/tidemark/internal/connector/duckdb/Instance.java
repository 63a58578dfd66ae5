package dev.tidemark.internal.connector.duckdb;

import static dev.tidemark.internal.spi.warehouse.Dialect.DUCKDB;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicReference;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/**
 * An empty DuckDB in memory, to which one file at a time is attached. Attaching takes a tenth of the time that starting an
 * instance does, and takes the path as text, where a JDBC address would give ; and ? a meaning.
 */
final class Instance implements AutoCloseable {
    /** What a statement may use before it spills to disk. */
    record Budget(int megabytes, int threads) {
        static final Budget USUAL =
                new Budget(384, Math.min(4, Runtime.getRuntime().availableProcessors()));

        /**
         * DuckDB sets aside room for 2,048 rows of each column and thread, and cannot spill that. It counts all of it,
         * though a few rows touch little.
         */
        Budget larger() {
            return threads > 1 ? new Budget(megabytes * 3 / 2, 1) : new Budget(megabytes * 2, 1);
        }

        boolean isRaised() {
            return megabytes > USUAL.megabytes;
        }
    }

    private static final AtomicReference<@Nullable Instance> SPARE = new AtomicReference<>();

    private final DuckDBConnection root;
    private @Nullable Budget budget;

    private Instance() throws SQLException {
        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        settings.setProperty("enable_external_file_cache", "false");
        settings.setProperty("preserve_insertion_order", "false");
        // Otherwise the allocator keeps what one statement freed while the next asks for more.
        settings.setProperty("allocator_flush_threshold", "16MB");
        settings.setProperty("allocator_bulk_deallocation_flush_threshold", "16MB");
        settings.setProperty("threads", String.valueOf(Budget.USUAL.threads()));
        root = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings);
        execute("SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian'");
    }

    static Instance take() throws SQLException {
        Instance spare = SPARE.getAndSet(null);
        return spare != null ? spare : new Instance();
    }

    /** Keeps it for the next file. One that has spilled is closed, since its folder is then fixed for good. */
    void giveBack() throws SQLException {
        try {
            execute("SET temp_directory = ''; RESET max_vacuum_tasks");
        } catch (SQLException spilled) {
            close();
            return;
        }
        if (!SPARE.compareAndSet(null, this)) {
            close();
        }
    }

    void spillTo(Path folder) throws SQLException {
        execute("SET temp_directory = " + DUCKDB.text(folder.toString()));
    }

    /** A checkpoint fills whatever it may with a block for each column, so under a raised limit none starts by itself. */
    void limit(Budget wanted) throws SQLException {
        if (!wanted.equals(budget)) {
            execute("SET memory_limit = '" + wanted.megabytes() + "MB'; SET threads = " + wanted.threads()
                    + "; SET checkpoint_threshold = '" + (wanted.isRaised() ? "1TB" : "16MB") + "'");
            budget = wanted;
        }
    }

    boolean isRaised() {
        return budget != null && budget.isRaised();
    }

    Connection connect(Budget wanted) throws SQLException {
        limit(wanted);
        return root.duplicate();
    }

    void execute(String sql) throws SQLException {
        try (Statement statement = root.createStatement()) {
            statement.execute(sql);
        }
    }

    /** For the places where DuckDB takes a plain literal and no expression. */
    static String literal(Object text) {
        return "'" + text.toString().replace("'", "''").replace('\0', '\uFFFD') + "'";
    }

    @Override
    public void close() throws SQLException {
        root.close();
    }
}
