package dev.tidemark.internal.connector.duckdb;

import com.google.common.primitives.Bytes;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;

/**
 * DuckDB handles 2,048 rows at once, whatever their size, unless they lie in different row groups. A checkpoint ends a row
 * group. So large rows are written in slices of bounded size, with a checkpoint after each.
 */
final class LargeRows {
    static final long SLICE_BYTES = 32 << 20;

    private static final int VECTOR_ROWS = 2_048;
    private static final long LARGE_ROW_BYTES = SLICE_BYTES / VECTOR_ROWS;

    /** A large row or two among small ones are no cause for any of this. */
    private static final long NOTICEABLE_BYTES = 1 << 20;

    private static final int BUFFER = 1 << 16;

    /** A sequence, since it is in nobody's list of tables. */
    private static final String MARK = "_tidemark_large_rows";

    private LargeRows() {}

    /** Whether some of the rows that DuckDB would take at once are large on average. */
    static boolean areIn(Path staged) throws IOException {
        byte[] buffer = new byte[BUFFER];
        long bytes = 0;
        int rows = 0;
        try (InputStream in = open(staged)) {
            for (int count = in.read(buffer); count >= 0 && bytes <= SLICE_BYTES; count = in.read(buffer)) {
                bytes += count;
                for (int i = 0; i < count; i++) {
                    rows += buffer[i] == '\n' ? 1 : 0;
                }
                if (rows >= VECTOR_ROWS) {
                    bytes = 0;
                    rows = 0;
                }
            }
        }
        return bytes > Math.max(NOTICEABLE_BYTES, rows * LARGE_ROW_BYTES);
    }

    /** Whether any were ever loaded into the database. */
    static boolean areIn(DuckSession session) throws SQLException {
        return !session.select("SELECT 1 FROM duckdb_sequences() WHERE sequence_name = '" + MARK + "'", row -> true)
                .isEmpty();
    }

    /** Writes the file's rows into the other, plain one, a slice at a time, and calls the action for each. */
    static void inSlices(Path staged, Path slice, Runnable action) throws IOException {
        byte[] buffer = new byte[BUFFER];
        try (PushbackInputStream in = new PushbackInputStream(open(staged), BUFFER)) {
            while (copySlice(in, slice, buffer) > 0) {
                action.run();
            }
        }
    }

    /** From now on, for whatever Tidemark does to this file. */
    static void keepApart(DuckSession session) throws SQLException {
        session.execute("CREATE SEQUENCE IF NOT EXISTS main." + MARK);
        keepApartIfAny(session);
    }

    /** A checkpoint would otherwise join small row groups, and hold all their rows to do so. */
    static void keepApartIfAny(DuckSession session) throws SQLException {
        if (areIn(session)) {
            session.execute("SET max_vacuum_tasks = 0");
        }
    }

    private static long copySlice(PushbackInputStream in, Path slice, byte[] buffer) throws IOException {
        long bytes = 0;
        try (OutputStream out = Files.newOutputStream(slice)) {
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                int lineEnd = bytes < SLICE_BYTES ? -1 : Bytes.indexOf(Arrays.copyOf(buffer, count), (byte) '\n');
                int taken = lineEnd < 0 ? count : lineEnd + 1;
                out.write(buffer, 0, taken);
                bytes += taken;
                if (lineEnd >= 0) {
                    in.unread(buffer, taken, count - taken);
                    break;
                }
            }
        }
        return bytes;
    }

    private static InputStream open(Path staged) throws IOException {
        return new GZIPInputStream(Files.newInputStream(staged), BUFFER);
    }
}
