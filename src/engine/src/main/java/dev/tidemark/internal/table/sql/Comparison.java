package dev.tidemark.internal.table.sql;

import dev.tidemark.internal.document.ColumnType;
import java.util.Optional;

/** The query that tells how staged rows differ from the table. A publish applies its result, and a verification counts it. */
public record Comparison(StoredRows rows, WriteMode mode, Keying keys, Staged staged) {
    private static final String IN_ORDER = "PARTITION BY r._key ORDER BY r._order";

    /** A removal that is told again can have a later time. */
    private static final String IS_REPEATED = "COALESCE(r._read_at <= MAX(r._read_at) OVER (" + IN_ORDER
            + " ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) OR (r._deleted AND LAG(r._deleted) OVER (" + IN_ORDER
            + ")), FALSE)";

    public Target target() {
        return rows.target();
    }

    /**
     * Columns: {@code kind} (missing, stale or deleted), {@code _key}, {@code _id}, {@code _cursor}, {@code _order},
     * {@code _deleted}, {@code has_extra}, and of the row before {@code old_cursor}, {@code old_read_at} and
     * {@code old_deleted}.
     */
    public String changes() {
        String written = """
                SELECT CASE WHEN n._key IS NULL THEN 'missing' ELSE 'stale' END AS kind,
                  s._key, s._id, s._cursor, s._order, s._deleted, s.has_extra,
                  n._cursor AS old_cursor, n._read_at AS old_read_at, n._deleted AS old_deleted
                FROM (%s) AS s
                LEFT JOIN (%s) AS n ON s._key = n._key%s
                WHERE CASE WHEN n._key IS NULL THEN %s
                  WHEN n._version IS NULL THEN %s
                  ELSE %s END""".formatted(
                candidates(), newest(), mode.furtherJoin(staged), isNew(), replacesForeignRow(), replacesOwnRow());
        Fates fates = staged.fates();
        return fates == null
                ? written
                : written + "\nUNION ALL\nSELECT 'deleted', f._key, f._id, f._cursor, "
                        + target().nothing(ColumnType.INT64) + ", TRUE, FALSE, f._cursor, f._read_at, FALSE FROM "
                        + fates.ending();
    }

    String stagingTable() {
        return staged.source(target().dialect());
    }

    /** The newest row of each staged key. With a shared key, or only one row for each, any row can matter. */
    private String newest() {
        Optional<String> relevant = isHistoryOfDocuments() ? staged.relevant(rows) : Optional.of("TRUE");
        return relevant.map(condition -> rows.newest(
                        condition + " AND " + rows.key() + " IN (SELECT r._key FROM " + stagingTable() + " AS r)"))
                // No row, and no mention of the table, which BigQuery then cannot bill for.
                .orElse("SELECT r._key, r._id, r._version, r._cursor, r._read_at, r._deleted FROM " + stagingTable()
                        + " AS r WHERE FALSE");
    }

    private String candidates() {
        String columns =
                "SELECT r._key, r._id, r._version, r._cursor, r._read_at, r._deleted, r._order, r._extra IS NOT NULL AS has_extra";
        String source = "\nFROM " + keys.contenders(stagingTable());
        return keepsEveryWrite()
                ? columns + ", LAG(r._read_at) OVER (" + IN_ORDER + ") AS follows" + source + "\nQUALIFY NOT "
                        + IS_REPEATED
                : columns + source + "\nQUALIFY ROW_NUMBER() OVER (PARTITION BY r._key ORDER BY " + keys.bestFirst()
                        + ") = 1";
    }

    private String isNew() {
        Optional<String> there = staged instanceof Staged.Heard ? Optional.empty() : rows.isThereWithoutKey();
        return mode.wantsNewKey(staged)
                + there.map(condition -> " AND NOT " + condition).orElse("");
    }

    /** Where nothing tells whether such a row differs, it is replaced once. A write that was heard of always differs. */
    private String replacesForeignRow() {
        if (staged instanceof Staged.Heard && keys instanceof Keying.Names) {
            return "TRUE";
        }
        return rows.differsFromForeign()
                .map(differs -> differs + " AND " + keys.outranks(target(), staged))
                .orElse("TRUE");
    }

    private String replacesOwnRow() {
        // A second delete equals the first, but not the change that is published between them.
        String afterAnother = keepsEveryWrite() ? " OR s.follows > n._read_at" : "";
        return "(" + rows.differs() + " OR s._deleted != n._deleted" + afterAnother
                + ") AND s._read_at > n._read_at AND " + keys.outranks(target(), staged);
    }

    private boolean keepsEveryWrite() {
        return staged instanceof Staged.Heard && isHistoryOfDocuments();
    }

    private boolean isHistoryOfDocuments() {
        return mode.keepsHistory() && keys instanceof Keying.Names;
    }
}
