package dev.tidemark.internal.table;

import static java.util.Objects.requireNonNull;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.spi.warehouse.TableName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The query that tells how staged rows differ from the table. A publish applies its result, and a verification counts it.
 *
 * @param from the window's start; null when the scan was full
 * @param keepsHistory mode {@code append}
 * @param keyed the key is made of fields, so that several documents may share one
 * @param ownIds {@code _id} tells the documents that share a key apart
 * @param goneAt when keys that were not staged count as deleted: a time at which they were known to be gone
 * @param clock the warehouse's clock as a position, for a time cursor
 * @param removals for a table of live keys that is followed
 * @param live for a flush
 */
public record Comparison(
        Target target,
        TableName staging,
        @Nullable Long from,
        boolean keepsHistory,
        boolean keyed,
        boolean ownIds,
        @Nullable Instant goneAt,
        @Nullable Long clock,
        @Nullable Removals removals,
        @Nullable Live live) {

    /**
     * The staged rows are changes in the order in which they happened, each read at the time of its write.
     *
     * @param after a row that was read up to this time neither repeats nor supersedes any of them
     * @param tableIsOlder the state vouches that the table has no later row
     */
    public record Live(Instant after, boolean tableIsOlder) {}

    public boolean findsGone() {
        return goneAt != null;
    }

    /** Columns: {@code kind} (missing, stale or deleted), {@code _key}, {@code _id}, {@code _cursor}, {@code _order}, {@code _deleted}, {@code has_extra}, and of the row before {@code old_read_at} and {@code old_deleted}. */
    public String changes() {
        return """
                SELECT CASE WHEN s._key IS NULL THEN 'deleted' WHEN n._key IS NULL THEN 'missing' ELSE 'stale' END AS kind,
                  COALESCE(s._key, n._key) AS _key, COALESCE(s._id, n._id) AS _id,
                  CASE WHEN s._key IS NULL THEN n._cursor ELSE s._cursor END AS _cursor,
                  s._order, COALESCE(s._deleted, TRUE) AS _deleted, s.has_extra,
                  n._read_at AS old_read_at, n._deleted AS old_deleted
                FROM (%s) AS s
                %s JOIN (%s) AS n ON s._key = n._key%s
                WHERE CASE
                  WHEN s._key IS NULL THEN %s
                  WHEN n._key IS NULL THEN %s
                  WHEN n._version IS NULL THEN %s
                  ELSE %s END""".formatted(
                        staged(),
                        findsGone() ? "FULL" : "LEFT",
                        newest(),
                        heedsRemovals()
                                ? "\nLEFT JOIN (" + requireNonNull(removals).latest() + ") AS g ON g._key = s._key"
                                : "",
                        isGone(),
                        isNew(),
                        replacesAdoptedRow(),
                        replacesOwnRow());
    }

    /** The newest row of each key that can matter. */
    String newest() {
        String relevant = findsGone()
                ? target.key() + " IS NOT NULL"
                : target.key() + " IN (SELECT r._key FROM " + stagingTable() + " AS r)";
        return "SELECT " + target.compared() + "\nFROM " + target.from() + window() + " AND " + relevant + "\nQUALIFY "
                + target.isNewest();
    }

    String stagingTable() {
        return target.dialect().table(staging);
    }

    /** A document in the window can only equal a row in the window. With a shared key, a row outside can outrank it. */
    private String window() {
        if (keyed || !keepsHistory || findsGone()) {
            return "";
        } else if (live != null) {
            // The extension may be writing to its table too, which the state knows nothing of.
            return " AND " + (live.tableIsOlder && target.changelog() == null ? "FALSE" : target.readAfter(live.after));
        }
        return from == null || target.changelog() != null
                ? ""
                : " AND (t._cursor >= " + target.position(from) + " OR t._cursor IS NULL)";
    }

    private boolean keepsEveryChange() {
        return live != null && keepsHistory && !keyed;
    }

    private boolean heedsRemovals() {
        return removals != null && live == null;
    }

    private String staged() {
        String columns =
                "SELECT r._key, r._id, r._version, r._cursor, r._read_at, r._deleted, r._order, r._extra IS NOT NULL AS has_extra";
        if (keepsEveryChange()) {
            return columns + ", LAG(r._read_at) OVER (PARTITION BY r._key ORDER BY r._order) AS follows\nFROM "
                    + stagingTable() + " AS r";
        }
        return columns + "\nFROM " + stagingTable()
                + " AS r WHERE TRUE\nQUALIFY ROW_NUMBER() OVER (PARTITION BY r._key ORDER BY "
                + (keyed
                        ? "r._cursor DESC NULLS LAST, r._id DESC, r._read_at DESC"
                        : "r._read_at DESC, r._version DESC")
                + ", r._order DESC) = 1";
    }

    /** A row that was read after the scan began may be of a document that the scan came too early for. */
    private String isGone() {
        return goneAt == null
                ? "FALSE"
                : "NOT n._deleted AND (n._read_at IS NULL OR n._read_at < "
                        + target.dialect().time(goneAt, ColumnType.TIMESTAMP) + ")";
    }

    private String isNew() {
        String wanted = (keepsHistory ? "TRUE" : "NOT s._deleted")
                + (heedsRemovals() ? " AND (g._key IS NULL OR g._read_at <= s._read_at)" : "");
        Adoption adoption = target.adoption();
        if (adoption == null || adoption.clock() == null || live != null) {
            return wanted;
        }
        // The adopted watermark keeps old rows from coming again, but not those that were dated after the clock.
        return wanted + " AND NOT COALESCE(s._cursor IN (SELECT " + target.cursor() + " FROM " + target.from()
                + " AND t._key IS NULL AND " + target.cursor() + " > " + target.position(adoption.clock())
                + "), FALSE)";
    }

    /** Such a row has no version. Its cursor stands in, and without one there is no telling, so it is replaced once. */
    private String replacesAdoptedRow() {
        Adoption adoption = target.adoption();
        return adoption == null || adoption.cursor() == null || (live != null && !keyed)
                ? "TRUE"
                : "(s._cursor IS DISTINCT FROM n._cursor OR s._deleted != n._deleted) AND " + outranks();
    }

    private String replacesOwnRow() {
        // Documents that were written in one Firestore commit have one version.
        String differs = target.changelog() == null
                ? "s._version != n._version OR s._id != n._id"
                : target.dialect().timeOfMicros("s._version") + " > n._read_at";
        // A second delete equals the first, but not the change that is published between them.
        return "(" + differs + " OR s._deleted != n._deleted" + (keepsEveryChange() ? " OR s.follows > n._read_at" : "")
                + ") AND s._read_at > n._read_at"
                + (keyed ? " AND " + outranks() : "");
    }

    /** A window may hold only the lesser of two documents that share a key. A full scan has seen them all. */
    private String outranks() {
        return from == null && live == null
                ? "TRUE"
                : "(n._cursor IS NULL OR s._cursor > n._cursor OR (s._cursor = n._cursor AND (n._id IS NULL OR s._id >= n._id))"
                        + (ownIds ? " OR s._id = n._id" : "")
                        + (clock == null ? "" : " OR n._cursor > " + target.position(clock)) + ")";
    }
}
