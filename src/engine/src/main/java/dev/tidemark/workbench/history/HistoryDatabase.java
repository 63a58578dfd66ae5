package dev.tidemark.workbench.history;

import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.support.PrivateFiles;
import dev.tidemark.internal.support.Words;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteConfig;

/** The history's SQLite file. It is open only for a statement or while a run is recorded, so that an idle process holds nothing. */
final class HistoryDatabase {
    private static final Logger LOG = LoggerFactory.getLogger(HistoryDatabase.class);
    private static final int FORMAT = 2;
    private static final int BUSY_MILLIS = 3000;

    /** The runs that have an {@link RunRecord#outcome()}. SQLite uses their index only for this very condition. */
    static final String HAS_OUTCOME = "(verification IS NOT NULL OR json_type(summary, '$.verdict') IS NOT NULL)";

    private static final String FORMAT_1 = """
            BEGIN IMMEDIATE;
            CREATE TABLE IF NOT EXISTS runs (
                id INTEGER PRIMARY KEY AUTOINCREMENT,
                export TEXT NOT NULL,
                file TEXT NOT NULL,
                kind TEXT NOT NULL,
                state TEXT NOT NULL,
                process INTEGER NOT NULL,
                process_started INTEGER NOT NULL,
                started INTEGER NOT NULL,
                updated INTEGER NOT NULL,
                row_count INTEGER NOT NULL,
                summary TEXT,
                verification TEXT,
                options TEXT NOT NULL);
            CREATE INDEX IF NOT EXISTS runs_by_file ON runs (file, kind, id);
            CREATE TABLE IF NOT EXISTS details (run INTEGER PRIMARY KEY, progress TEXT NOT NULL);
            PRAGMA user_version = 1;
            COMMIT;
            """;

    /** Format 2 gives each warning and failure a code and remedies, and a run its verdict. It adds the copies of the
     * logbooks. Two processes may both run this. */
    private static final String FROM_FORMAT_1 = "BEGIN IMMEDIATE;"
            + codeWarnings("runs", "summary", "$.warnings", "$.warningDetails")
            + codeWarnings("runs", "verification", "$.warnings", "$.warningDetails")
            + codeWarnings("details", "progress", "$.warnings", "$.warnings")
            + codeWarnings("details", "progress", "$.summary.warnings", "$.summary.warningDetails")
            + codeFailure("runs", "summary", "$.failure")
            + codeFailure("details", "progress", "$.summary.failure")
            + "CREATE INDEX IF NOT EXISTS runs_with_outcome ON runs (file, id) WHERE " + HAS_OUTCOME + ";"
            + "CREATE TABLE IF NOT EXISTS standings (file TEXT PRIMARY KEY, logbook TEXT NOT NULL, status TEXT NOT NULL);"
            + "PRAGMA user_version = 2; COMMIT;";

    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private interface Action<T> {
        T apply(PreparedStatement statement) throws SQLException;
    }

    private final Path file;
    private java.sql.@Nullable Connection open;
    private int holders;

    HistoryDatabase(Path file) {
        this.file = file;
    }

    /** Keeps the file open until {@link #release}. Closing it waits for the disk, and a statement in between does not. */
    synchronized void hold() {
        holders++;
    }

    synchronized void release() {
        if (--holders == 0) {
            close();
        }
    }

    <T> List<T> query(String sql, RowReader<T> reader, Object... parameters) {
        return Files.exists(file) ? execute(sql, parameters, statement -> rows(statement, reader)) : List.of();
    }

    /** @return the new row's id */
    long insert(String sql, Object... parameters) {
        return execute(sql + " RETURNING id", parameters, statement -> rows(statement, row -> row.getLong(1)))
                .get(0);
    }

    void update(String sql, @Nullable Object... parameters) {
        execute(sql, parameters, PreparedStatement::executeUpdate);
    }

    private static <T> List<T> rows(PreparedStatement statement, RowReader<T> reader) throws SQLException {
        List<T> rows = new ArrayList<>();
        try (ResultSet row = statement.executeQuery()) {
            while (row.next()) {
                rows.add(reader.read(row));
            }
        }
        return rows;
    }

    /** Synchronized, because SQLite lets the threads of one process wait for each other only by sleeping. */
    private synchronized <T> T execute(String sql, @Nullable Object[] parameters, Action<T> action) {
        boolean keep = false;
        try (PreparedStatement statement = connection().prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            T result = action.apply(statement);
            keep = holders > 0;
            return result;
        } catch (SQLException | IOException | UncheckedIOException e) {
            throw HistoryCode.HISTORY_UNUSABLE.unavailable(
                    "The history " + file + " cannot be used: " + Words.sentence(e.getMessage()),
                    "Check the disk, or delete the file: no run depends on it.",
                    e);
        } finally {
            if (!keep) {
                close();
            }
        }
    }

    private java.sql.Connection connection() throws IOException, SQLException {
        if (!Files.exists(file)) {
            close();
        }
        if (open == null) {
            open = connect();
            prepare(open);
        }
        return open;
    }

    private void close() {
        try {
            if (open != null) {
                open.close();
            }
        } catch (SQLException e) {
            LOG.debug("The history was not closed", e);
        } finally {
            open = null;
        }
    }

    private java.sql.Connection connect() throws IOException, SQLException {
        SQLiteConfig config = new SQLiteConfig();
        config.setBusyTimeout(BUSY_MILLIS);
        config.setSynchronous(SQLiteConfig.SynchronousMode.NORMAL);
        return config.createConnection(
                "jdbc:sqlite:" + PrivateFiles.createFile(file).toUri());
    }

    private void prepare(java.sql.Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            int format;
            try (ResultSet version = statement.executeQuery("PRAGMA user_version")) {
                format = version.getInt(1);
            }
            Json.requireFormat(format, FORMAT, "The history " + file);
            if (format == 0) {
                statement.executeUpdate(FORMAT_1);
            }
            if (format <= 1) {
                statement.executeUpdate(FROM_FORMAT_1);
                statement.execute("PRAGMA journal_mode = WAL");
            }
        }
    }

    private static String codeWarnings(String table, String column, String from, String to) {
        return """
                UPDATE %1$s SET %2$s = json_set(json_remove(%2$s, '%3$s'), '%4$s', json((
                    SELECT json_group_array(json_object('code', 'unspecified', 'message', value, 'remedies', json_array()))
                    FROM json_each(%2$s, '%3$s'))))
                WHERE json_type(%2$s, '%3$s') = 'array' AND json_type(%2$s, '%3$s[0]') IS NOT 'object';
                """.formatted(table, column, from, to);
    }

    private static String codeFailure(String table, String column, String failure) {
        return """
                UPDATE %1$s SET %2$s = json_insert(%2$s, '%3$s.code', 'unspecified', '%3$s.remedies', json_array())
                WHERE json_type(%2$s, '%3$s') = 'object';
                """.formatted(table, column, failure);
    }
}
