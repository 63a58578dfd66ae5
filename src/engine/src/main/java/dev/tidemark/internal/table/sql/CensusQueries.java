package dev.tidemark.internal.table.sql;

import static java.util.stream.Collectors.joining;

import dev.tidemark.internal.spi.source.Extent;
import dev.tidemark.internal.spi.source.Grid;
import dev.tidemark.internal.table.sql.Fates.Fate;
import java.util.List;

/** What is asked of a {@link Census}. */
public record CensusQueries(Census census) {
    private static final String EXISTS = "d.fate IN " + Fate.anyOf(Fate.LIVE, Fate.DELETED, Fate.SHARED);

    /** For {@link #counts}: the index of the document's extent. */
    public String byExtent(List<Extent> extents) {
        return census.extents().indexIn(extents);
    }

    /** For {@link #counts}: the number of its cell, if it is in one of the extents. */
    public String byCell(Grid grid, List<Extent> among) {
        return "CASE WHEN " + census.extents().within(among) + " THEN "
                + census.extents().cellIn(grid) + " END";
    }

    /** For {@link #counts}: the first segment of its key. */
    public String bySegment() {
        return "REGEXP_EXTRACT(d._key, '^[^/]*')";
    }

    /** For {@link #counts}: whether it is one of these. */
    public String byIdentity(List<String> identities) {
        return "d." + census.identity() + " IN ("
                + identities.stream()
                        .map(census.extents().target().dialect()::text)
                        .collect(joining(", ")) + ")";
    }

    /**
     * Rows of part, fate, whether they are within the origin, whether they were staged, whether they had a row, and number. So any count also
     * gives the totals.
     */
    public String counts(String part) {
        return counts(part, census.documents(), "");
    }

    /** The same for the contested keys, with a last column that is true for the counts before the run. */
    public String contestedCounts(String part) {
        return counts(part, census.contestedBeforeAndAfter(), ", before_run");
    }

    /** The names of the documents that are found gone, and that have a row. */
    public String gone() {
        return "SELECT DISTINCT d." + census.identity() + " FROM (" + census.exceptions() + ") AS d WHERE d.fate IN "
                + Fate.anyOf(Fate.GONE, Fate.REPLACED);
    }

    /** Rows of an extent's index, and the name or position of each document whose number in it is a multiple of the step. */
    public String marks(List<Extent> extents, long step) {
        Extents by = census.extents();
        String mark =
                extents.get(0) instanceof Extent.Cursors ? by.target().positionOf("d._cursor") : "d." + by.nameColumn();
        return """
                SELECT m.part, m.mark FROM (
                SELECT p.part, p.mark, ROW_NUMBER() OVER (PARTITION BY p.part ORDER BY p.place) - 1 AS number FROM (
                SELECT %s AS part, %s AS mark, %s AS place FROM (%s) AS d WHERE %s AND %s
                ) AS p WHERE p.part IS NOT NULL AND p.mark IS NOT NULL
                ) AS m WHERE m.number > 0 AND MOD(m.number, %s) = 0 ORDER BY m.part, m.number""".formatted(
                by.indexIn(extents), mark, by.order(extents), census.documents(), EXISTS, census.isCompared(), step);
    }

    /** The names that were listed and that the table does not know. */
    public String unknown() {
        String identity = census.identity();
        return "SELECT DISTINCT r." + identity + " FROM " + census.stagingTable() + " AS r LEFT JOIN (SELECT d."
                + identity + " FROM ("
                + census.documents() + ") AS d WHERE " + EXISTS + ") AS k ON k." + identity + " = r." + identity
                + " WHERE r._order < 0 AND k."
                + identity + " IS NULL";
    }

    private String counts(String part, String documents, String more) {
        return "SELECT p.part, p.fate, p.compared, p.staged, p.has_row, COUNT(*) AS total" + more + " FROM (SELECT "
                + part
                + " AS part, d.fate, " + census.isCompared() + " AS compared, d.staged, d.has_row" + more + " FROM ("
                + documents + ") AS d) AS p GROUP BY p.part, p.fate, p.compared, p.staged, p.has_row" + more;
    }
}
