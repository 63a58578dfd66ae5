package dev.tidemark.internal.table.sql;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.spi.warehouse.Dialect;
import dev.tidemark.internal.spi.warehouse.TableName;
import java.time.Instant;
import java.util.Optional;

/**
 * How SQL reads the rows of a table. Whoever wrote a row, it gets the key, cursor and deleted mark that Tidemark would
 * have given it. The defaults are for Tidemark's own columns.
 */
public sealed interface StoredRows permits StoredRows.Own, AdoptedRows, ChangelogRows {
    record Own(Target target) implements StoredRows {}

    Target target();

    /** The same rows, read through a view that has the table's columns. */
    default StoredRows through(TableName view) {
        Target other = target().through(view);
        if (this instanceof AdoptedRows adopted) {
            return new AdoptedRows(other, adopted.adoption(), adopted.oldDeleted(), adopted.deletedValues());
        }
        return this instanceof ChangelogRows ? new ChangelogRows(other) : new Own(other);
    }

    /** Null for a row that cannot be told apart from others. */
    default String key() {
        return target().own(OwnColumns.KEY, ColumnType.STRING);
    }

    default String id() {
        return target().own(OwnColumns.ID, ColumnType.STRING);
    }

    default String version() {
        return target().own(OwnColumns.VERSION, ColumnType.INT64);
    }

    default String cursor() {
        return target().own(OwnColumns.CURSOR, target().cursorType());
    }

    default String readAt() {
        return target().own(OwnColumns.READ_AT, ColumnType.TIMESTAMP);
    }

    default String deleted() {
        return "COALESCE(" + target().own(OwnColumns.DELETED, ColumnType.BOOL) + ", FALSE)";
    }

    /** The order of one key's rows. */
    default String newestFirst() {
        return readAt() + " DESC NULLS LAST, " + version() + " DESC";
    }

    /** The query of {@code T_latest}. */
    default String latest() {
        return latestWhere("");
    }

    /** Whether staged row {@code s} is another version than the newest row {@code n}. */
    default String differs() {
        // Documents that were written in one Firestore commit have one version.
        return "s._version != n._version OR s._id != n._id";
    }

    /** The same, where {@code n} has no version since another tool wrote it. Empty where there is no telling. */
    default Optional<String> differsFromForeign() {
        return Optional.empty();
    }

    /** Whether a scanned row {@code s}, whose key the table lacks, is there under no key. */
    default Optional<String> isThereWithoutKey() {
        return Optional.empty();
    }

    /** The rows that may have a cursor from this position on. */
    default String fromCursor(long position) {
        return "(t._cursor >= " + target().position(position) + " OR t._cursor IS NULL)";
    }

    /**
     * The rows that were read after a time. Only {@code _inserted_at} spares BigQuery the older partitions. DuckDB's clock
     * is a laptop's, and may be far off.
     */
    default String readAfter(Instant time) {
        Target target = target();
        String read = readAt() + " > " + target.time(time);
        return target.dialect() == Dialect.DUCKDB
                ? read
                : read + " AND t._inserted_at >= "
                        + target.dialect().time(time.minus(Target.CLOCK_MARGIN), target.insertedAtType());
    }

    /** Whether the state knows how late any row was read. */
    default boolean areAllKnown() {
        return true;
    }

    /** Tidemark's columns of the rows that meet the condition. */
    default String own(String condition) {
        return "SELECT " + key() + " AS _key, " + id() + " AS _id, " + version() + " AS _version, " + cursor()
                + " AS _cursor, " + readAt() + " AS _read_at, " + deleted() + " AS _deleted\nFROM " + target().from()
                + " AND " + condition;
    }

    /** The same of each key's newest row among those. */
    default String newest(String condition) {
        return own(condition) + "\nQUALIFY " + isNewest();
    }

    default String isNewest() {
        return "ROW_NUMBER() OVER (PARTITION BY " + key() + " ORDER BY " + newestFirst() + ") = 1";
    }

    /** Not with QUALIFY, in which a column that is named t would hide the table's alias. */
    default String latestWhere(String furtherCondition) {
        return "SELECT " + target().dialect().allBut("_tidemark_shown") + " FROM (\nSELECT t.*, " + isNewest()
                + " AND NOT " + deleted() + " AS _tidemark_shown\nFROM " + target().from() + furtherCondition
                + "\n) WHERE _tidemark_shown";
    }
}
