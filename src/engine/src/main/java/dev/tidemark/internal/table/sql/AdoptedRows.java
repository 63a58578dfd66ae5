package dev.tidemark.internal.table.sql;

import static java.util.stream.Collectors.joining;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.OwnColumns;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table in which another tool's rows stand beside Tidemark's, and have nothing in its columns.
 *
 * @param oldDeleted where those rows hold the field of the {@code deleted} rule
 */
public record AdoptedRows(
        Target target, Adoption adoption, Adoption.@Nullable OldColumn oldDeleted, List<String> deletedValues)
        implements StoredRows {

    /** Spells a key of several fields as {@code RowMaker} does. */
    @Override
    public String key() {
        if (adoption.key().isEmpty()) {
            return ownKey();
        }
        List<String> parts = adoption.key().stream().map(this::text).toList();
        String joined = parts.size() == 1
                ? parts.get(0)
                : parts.stream()
                        .map(part -> "REPLACE(REPLACE(" + part + ", '%', '%25'), '/', '%2F')")
                        .collect(joining(" || '/' || "));
        return "COALESCE(" + ownKey() + ", " + joined + ")";
    }

    @Override
    public String cursor() {
        String own = StoredRows.super.cursor();
        return adoption.cursor() == null
                ? own
                : "CASE WHEN " + ownKey() + " IS NULL THEN " + target.oldCursor(adoption.cursor(), adoption.unit())
                        + " ELSE " + own + " END";
    }

    @Override
    public String deleted() {
        if (oldDeleted == null || deletedValues.isEmpty()) {
            return StoredRows.super.deleted();
        }
        return "COALESCE(" + target.own(OwnColumns.DELETED, ColumnType.BOOL) + ", " + text(oldDeleted) + " IN ("
                + deletedValues.stream().map(target.dialect()::text).collect(joining(", ")) + "), FALSE)";
    }

    @Override
    public String newestFirst() {
        return readAt() + " DESC NULLS LAST, " + cursor() + " DESC NULLS LAST, "
                + target.own(OwnColumns.INSERTED_AT, ColumnType.TIMESTAMP) + " DESC NULLS LAST";
    }

    /** Rows without a key all stand, and would overload one worker if they were ranked as one partition. */
    @Override
    public String latest() {
        return latestWhere(" AND " + key() + " IS NOT NULL") + "\nUNION ALL\nSELECT t.* FROM " + target.from() + " AND "
                + key() + " IS NULL AND NOT " + deleted();
    }

    /** The cursor stands in for the version. */
    @Override
    public Optional<String> differsFromForeign() {
        return Optional.ofNullable(adoption.cursor())
                .map(column -> "(s._cursor IS DISTINCT FROM n._cursor OR s._deleted != n._deleted)");
    }

    /** The adopted watermark keeps old rows from coming again, but not those that were dated after the clock. */
    @Override
    public Optional<String> isThereWithoutKey() {
        return Optional.ofNullable(adoption.clock())
                .map(clock -> "COALESCE(s._cursor IN (SELECT " + cursor() + " FROM " + target.from() + " AND "
                        + ownKey() + " IS NULL AND " + cursor() + " > " + target.position(clock) + "), FALSE)");
    }

    private String ownKey() {
        return StoredRows.super.key();
    }

    private String text(Adoption.OldColumn column) {
        return "CAST(" + target.column(column) + " AS " + target.dialect().type(ColumnType.STRING) + ")";
    }
}
