package dev.tidemark.internal.connector.duckdb;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.spi.store.StoreCode;
import dev.tidemark.internal.spi.warehouse.WarehouseCode;
import dev.tidemark.internal.support.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts DuckDB's failures in plain words. Its driver tells them apart only by their text. */
final class DuckErrors {
    static final String OTHER_PATH = "Set path to a file in a folder that you may write in.";

    private static final Pattern HELD = Pattern.compile(
            "(?s)^IO Error.*(Could not set lock on file|File is already open in|used by another process)");
    private static final Pattern HOLDER = Pattern.compile("(?:held|already open) in\\s+(.+? \\(PID \\d+\\))");
    private static final Pattern FULL =
            Pattern.compile("(?i)no space left|not enough space|quota exceeded|max_temp_directory_size");
    private static final Pattern NO_MEMORY =
            Pattern.compile("Out of Memory Error|(could not|failed to) (allocate|pin) (block|data) of size");

    private DuckErrors() {}

    static boolean isHeld(SQLException failure) {
        return HELD.matcher(message(failure)).find();
    }

    static boolean isOutOfMemory(SQLException failure) {
        return NO_MEMORY.matcher(message(failure)).find()
                && !FULL.matcher(message(failure)).find();
    }

    static TidemarkException of(Path file, SQLException failure) {
        String message = message(failure);
        if (isHeld(failure)) {
            Matcher holder = HOLDER.matcher(message);
            return WarehouseCode.DATABASE_BUSY.transientFailure(
                    file + " is open in " + (holder.find() ? holder.group(1) : "another program") + ".", failure);
        } else if (FULL.matcher(message).find()) {
            return full(file, failure);
        } else if (isOutOfMemory(failure)) {
            return CommonCode.OUT_OF_MEMORY.unavailable(
                    "DuckDB ran out of memory: "
                            + Words.sentence(message.lines().findFirst().orElse(null)),
                    "Leave very large fields out with fields.exclude, or simplify the SQL.",
                    failure);
        } else if (message.contains("not a valid DuckDB database file")) {
            return CommonCode.FILE_ERROR.needsFix(
                    file + " is not a DuckDB database.", "Set path to a DuckDB file, or to a new one.", failure);
        } else if (message.contains("maximum_object_size")) {
            return WarehouseCode.ROW_TOO_LARGE.needsFix(
                    "DuckDB says: " + Words.sentence(message.lines().findFirst().orElse(null)),
                    "Leave very large fields out with fields.exclude.",
                    failure);
        } else if (message.startsWith("IO Error")) {
            return CommonCode.FILE_ERROR.needsFix(
                    "DuckDB cannot use a file: " + Words.sentence(message),
                    "Check the path and its permissions.",
                    failure);
        }
        // What follows the first blank line repeats the SQL and points into it.
        return WarehouseCode.INVALID_SQL.needsFix(
                "DuckDB says: " + Words.sentence(message.replaceFirst("(?s)\\n\\nLINE \\d+:.*", "")),
                "Correct the SQL, setting or column that it names, and try again.",
                failure);
    }

    static TidemarkException of(Path file, IOException failure) {
        if (Thread.currentThread().isInterrupted()) {
            return TidemarkException.stopped();
        }
        return FULL.matcher(String.valueOf(failure.getMessage())).find()
                ? full(file, failure)
                : CommonCode.FILE_ERROR.needsFix(
                        file + " cannot be written: " + Words.sentence(failure.getMessage()), OTHER_PATH, failure);
    }

    static TidemarkException stillHeld(TidemarkException held) {
        return WarehouseCode.DATABASE_BUSY.unavailable(
                held.problem(),
                "Only one program at a time can hold a DuckDB file. Close it there, and try again.",
                held);
    }

    private static TidemarkException full(Path file, Exception failure) {
        return StoreCode.DISK_FULL.unavailable(
                "The disk is too full to work on " + file + ".",
                "Free some space and run the export again; staged work is kept.",
                failure);
    }

    private static String message(SQLException failure) {
        return String.valueOf(failure.getMessage())
                .replaceFirst("(?s)^Invalid Input Error: Attempting to execute an unsuccessful.*?\\nError: ", "");
    }
}
