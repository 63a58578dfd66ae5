package dev.tidemark.internal.table.sql;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Changelog;
import java.time.Instant;

/** The Firebase extension's table. Its rows have no cursor and no version, and are dated by the write. */
public record ChangelogRows(Target target) implements StoredRows {
    @Override
    public String key() {
        return "t.document_name";
    }

    @Override
    public String id() {
        return target.nothing(ColumnType.STRING);
    }

    @Override
    public String version() {
        return "0";
    }

    @Override
    public String cursor() {
        return target.nothing(target.cursorType());
    }

    @Override
    public String readAt() {
        return "t." + target.dialect().name(Changelog.TIMESTAMP);
    }

    @Override
    public String deleted() {
        return "(t.operation = 'DELETE')";
    }

    @Override
    public String newestFirst() {
        return readAt() + " DESC";
    }

    @Override
    public String differs() {
        return target.dialect().timeOfMicros("s._version") + " > n._read_at";
    }

    @Override
    public String fromCursor(long position) {
        return "TRUE";
    }

    /** The extension may be writing to its table too, which the state knows nothing of. */
    @Override
    public boolean areAllKnown() {
        return false;
    }

    @Override
    public String readAfter(Instant time) {
        return readAt() + " > " + target.time(time);
    }
}
