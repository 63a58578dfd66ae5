package dev.tidemark.internal.connector.duckdb;

import static dev.tidemark.internal.spi.warehouse.Dialect.DUCKDB;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Properties;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/**
 * An empty DuckDB in memory, to which the file is attached for one operation at a time. Attaching takes a tenth of the
 * time that starting an instance does, and takes the path as text, where a JDBC address would give ; and ? a meaning.
 */
final class Instance implements AutoCloseable {
    /** What a statement may use before it spills to disk. */
    record Budget(int megabytes, int threads) {
        static final Budget USUAL =
                new Budget(384, Math.min(4, Runtime.getRuntime().availableProcessors()));

        /** DuckDB holds 2,048 rows at a time per thread, however large they are, and cannot spill those. */
        Budget larger() {
            return threads > 1 ? new Budget(megabytes * 3 / 2, 1) : new Budget(megabytes * 2, 1);
        }
    }

    private final DuckDBConnection root;

    Instance() throws SQLException {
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
    }

    DuckSession session(Budget budget, Path spillFolder) throws SQLException {
        DuckSession session = new DuckSession(root.duplicate());
        session.execute("SET TimeZone = 'UTC'; SET Calendar = 'gregorian'; SET memory_limit = '" + budget.megabytes()
                + "MB'; SET threads = " + budget.threads() + "; SET temp_directory = "
                + DUCKDB.text(spillFolder.toString()));
        return session;
    }

    /** False once anything has spilled, which the checkpoint of a DETACH can do too: the folder is then fixed for good. */
    static boolean releaseSpillFolder(DuckSession session) {
        try {
            session.execute("SET temp_directory = ''");
            return true;
        } catch (SQLException e) {
            return false;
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
