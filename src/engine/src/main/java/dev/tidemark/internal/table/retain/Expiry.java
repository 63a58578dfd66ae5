package dev.tidemark.internal.table.retain;

import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.schema.Changelog;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.settings.Retention;
import dev.tidemark.internal.table.sql.ChangelogRows;
import dev.tidemark.internal.table.sql.StoredRows;
import dev.tidemark.internal.table.sql.Target;
import dev.tidemark.internal.table.sql.Versions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The SQL that finds and removes what has expired in one table. Rows have no identity, so it finds for each key the time
 * from which its rows stay. That is never later than the newest row's, unless the document is deleted.
 */
record Expiry(StoredRows rows, Retention retention, Instant now) {
    /** Columns: {@code _key} and {@code keep_from}. It reads only Tidemark's own columns. */
    String expired() {
        List<String> parts = new ArrayList<>();
        if (retention.history() != null) {
            String kept = "MIN(CASE WHEN v.valid_to IS NULL OR v.valid_to > " + before(retention.history())
                    + " THEN v.valid_from END)";
            parts.add("SELECT v._key, " + kept + " AS keep_from FROM (" + versions() + ") AS v GROUP BY v._key HAVING "
                    + kept + " > MIN(v.valid_from)");
        }
        if (retention.deleted() != null) {
            parts.add(deleted(retention.deleted(), UnaryOperator.identity()));
        }
        return String.join("\nUNION ALL\n", parts);
    }

    /**
     * The same for deleted documents alone, none of whose rows stay.
     *
     * @param spelling makes of a key's SQL that of the key in the table which is to lose the rows
     */
    String deleted(Duration period, UnaryOperator<String> spelling) {
        return "SELECT " + spelling.apply("v._key") + ", " + target().time(Times.ofMicros(Times.GREATEST_MICROS))
                + " AS keep_from FROM " + lastRowsOfDeleted(period);
    }

    /**
     * A document that a field marks as deleted may still be in the source, where the next comparison would find it
     * missing and copy it again. So it keeps a row with no values and no id, which {@link Versions#isBare} knows.
     *
     * @param stash the name for a temporary table
     * @param removal the statements that remove the documents' rows
     */
    List<String> leavingMarks(Duration period, String stash, List<String> removal) {
        String columns = "_key, _version, _cursor, _read_at, _inserted_at";
        List<String> statements = new ArrayList<>();
        statements.add("CREATE TEMP TABLE " + stash + " AS\nSELECT " + columns + " FROM " + lastRowsOfDeleted(period)
                + " AND NOT v.tombstone");
        statements.addAll(removal);
        statements.add("INSERT INTO " + target().dialect().table(target().name()) + " (" + columns
                + ", _deleted) SELECT " + columns + ", TRUE FROM " + stash);
        return statements;
    }

    /** @param expired a table with the columns of {@link #expired} */
    List<String> removal(String expired) {
        List<String> statements = new ArrayList<>();
        statements.add("DELETE FROM " + target().from() + " AND EXISTS (SELECT 1 FROM " + expired
                + " AS _tidemark_e WHERE _tidemark_e._key = " + rows.key() + " AND " + validFrom()
                + " < _tidemark_e.keep_from)");
        if (retention.history() != null
                && rows instanceof ChangelogRows
                && Column.find(target().columns(), Changelog.OLD_DATA).isPresent()) {
            // A row's old_data is the version that it superseded.
            statements.add("UPDATE " + target().dialect().table(target().name()) + " AS t SET old_data = NULL WHERE "
                    + target().everyRow() + " AND t.old_data IS NOT NULL AND " + rows.readAt() + " <= "
                    + before(retention.history()));
        }
        return statements;
    }

    /** A row that is all that is left of its document has been dealt with. */
    private String lastRowsOfDeleted(Duration period) {
        return "(" + versions() + ") AS v WHERE v.valid_to IS NULL AND v.deleted AND v.since <= " + before(period)
                + " AND (v.tombstone OR NOT v.bare OR v.rows_of_key > 1)";
    }

    private String versions() {
        Versions versions = new Versions(rows);
        String insertedAt = rows instanceof ChangelogRows ? "" : ", t._inserted_at";
        return """
                SELECT %s AS _key, %s AS _version, %s AS _cursor, %s AS _read_at%s,
                  %s AS deleted, %s AS tombstone, %s AS bare,
                  %s AS since, %s AS valid_from, %s AS valid_to,
                  COUNT(*) OVER (PARTITION BY %1$s) AS rows_of_key
                FROM %s AND %1$s IS NOT NULL""".formatted(
                        rows.key(),
                        rows.version(),
                        rows.cursor(),
                        rows.readAt(),
                        insertedAt,
                        rows.deleted(),
                        versions.isTombstone(),
                        versions.isBare(),
                        versions.since(),
                        validFrom(),
                        versions.ofNextRow(validFrom()),
                        target().from());
    }

    /** Another tool's row that has no date comes before all that have. */
    private String validFrom() {
        return "COALESCE(" + new Versions(rows).since() + ", " + target().time(Times.ofMicros(Times.LEAST_MICROS))
                + ")";
    }

    private String before(Duration period) {
        return target().time(now.minus(period));
    }

    private Target target() {
        return rows.target();
    }
}
