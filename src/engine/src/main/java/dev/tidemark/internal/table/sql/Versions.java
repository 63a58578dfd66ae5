package dev.tidemark.internal.table.sql;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.OwnColumns;

/** A table's rows as the versions of their documents, each of which holds until the next row of its key. */
public record Versions(StoredRows rows) {
    public static final String FROM = "_tidemark_from";
    public static final String TO = "_tidemark_to";

    /** Every row, with {@link #FROM} and {@link #TO} after the table's columns. */
    public String dated() {
        String start = "SELECT t.*, " + since() + " AS " + FROM + ", ";
        String end = " AS " + TO + "\nFROM " + rows.target().from() + " AND " + rows.key();
        String keyed = start + ofNextRow(since()) + end + " IS NOT NULL";
        // Rows without a key supersede nothing, and would overload one worker if they were ranked as one partition.
        return rows instanceof AdoptedRows
                ? keyed + "\nUNION ALL\n" + start + rows.target().nothing(ColumnType.TIMESTAMP) + end + " IS NULL"
                : keyed;
    }

    /** From when row {@code t} held. Another tool's row may not tell. */
    public String since() {
        if (!(rows instanceof AdoptedRows)) {
            return rows.readAt();
        }
        Target target = rows.target();
        return "COALESCE(" + rows.readAt() + (target.cursorType() == ColumnType.TIMESTAMP ? ", " + rows.cursor() : "")
                + ", CAST(" + target.own(OwnColumns.INSERTED_AT, ColumnType.TIMESTAMP) + " AS "
                + target.dialect().type(ColumnType.TIMESTAMP) + "))";
    }

    /** The expression's value in the row that superseded row {@code t}; null for the newest. */
    public String ofNextRow(String expression) {
        return "LAG(" + expression + ") OVER (PARTITION BY " + rows.key() + " ORDER BY " + rows.newestFirst() + ")";
    }

    /** Whether row {@code t} says that its document has left the source, and not that a field marks it as deleted. */
    public String isTombstone() {
        return "(" + rows.deleted() + " AND COALESCE(" + rows.version() + " = 0, FALSE))";
    }

    /** Whether row {@code t} says that a document is deleted, and holds none of its values. */
    public String isBare() {
        return rows instanceof ChangelogRows
                ? isTombstone()
                : "(" + isTombstone() + " OR (" + rows.deleted() + " AND "
                        + rows.target().own(OwnColumns.KEY, ColumnType.STRING) + " IS NOT NULL AND " + rows.id()
                        + " IS NULL))";
    }
}
