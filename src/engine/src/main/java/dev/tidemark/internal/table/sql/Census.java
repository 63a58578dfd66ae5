package dev.tidemark.internal.table.sql;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.table.sql.Fates.Fate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The query that tells the {@link Fate} of every document that a table knows of, as it will be once the staged rows are
 * published. There are three witnesses: the staging table, the {@link ApartTable} and the table itself. The one that read a
 * document last is believed. It reads only Tidemark's own columns.
 *
 * <p>Weighing witnesses takes several sorts, so it is done for the contested keys alone: those that are staged, apart or
 * perhaps gone. Any other key is a live document if its newest row is one.
 *
 * @param rows null if the table has none
 * @param staging null if nothing is staged
 * @param origin the least cursor position of the documents that are compared, if there is one
 * @param allContested so much is staged that picking out the contested keys would only add work
 */
public record Census(
        Extents extents,
        Keying keys,
        @Nullable StoredRows rows,
        @Nullable TableName staging,
        @Nullable ApartTable apart,
        Absence absence,
        @Nullable Long origin,
        boolean allContested) {

    private static final int STAGING = 1;
    private static final int APART = 2;
    private static final int TABLE = 3;

    /** The row is a tombstone or a soft delete. Whether the document still exists, it does not tell. */
    private static final String ENDED = "'ended'";

    private static final String CONTESTED = "_tidemark_contested";

    public boolean hasWitness() {
        return rows != null || staging != null;
    }

    /** The column that stands for a document when only its name is known. */
    public String identity() {
        return keys instanceof Keying.Fields ? OwnColumns.ID : OwnColumns.KEY;
    }

    /** Columns: {@code _key}, {@code _id}, {@code _cursor}, {@code _read_at}, {@code _name}, {@code staged}, {@code has_row} and {@code fate}. */
    public String documents() {
        if (!picksContested()) {
            return weighed();
        }
        return withContested()
                + weighed()
                + """

        UNION ALL
        SELECT n._key, n._id, n._cursor, n._read_at, %s, FALSE, TRUE, %s
        FROM (%s) AS n LEFT JOIN %s AS c ON c._key = n._key WHERE c._key IS NULL AND NOT n._deleted""".formatted(extents.sortableName("n"), Fate.LIVE, newestRows(), CONTESTED);
    }

    /** Those that have anything but a live row, or are about to. */
    public String exceptions() {
        return withContested() + weighed() + " AND d.fate != " + Fate.LIVE;
    }

    /** The same census, for a query that holds it several times and must stay short. */
    public Census withAllContested() {
        return new Census(extents, keys, rows, staging, apart, absence, origin, true);
    }

    /** The same census if the run proved this. */
    public Census supposing(Absence other) {
        return new Census(extents, keys, rows, staging, apart, other, origin, allContested);
    }

    /**
     * The documents of the contested keys twice, so that the difference tells what the run changes. The column
     * {@code before_run} is true for those that the table knows without the run.
     */
    String contestedBeforeAndAfter() {
        checkState(picksContested());
        Census before = new Census(
                extents,
                keys,
                rows,
                null,
                apart,
                new Absence(List.of(), List.of(), absence.at(), false),
                origin,
                false);
        return withContested() + "SELECT d.*, FALSE AS before_run FROM (" + weighed()
                + ") AS d\nUNION ALL\nSELECT d.*, TRUE FROM (" + before.weighed(this::isContested) + ") AS d";
    }

    /** False where there are no other keys. */
    public boolean picksContested() {
        return !allContested && rows != null;
    }

    /** Whether document {@code d} is within the origin. */
    String isCompared() {
        return origin == null
                ? "TRUE"
                : "COALESCE(d._cursor >= " + extents.target().position(origin) + ", FALSE)";
    }

    String stagingTable() {
        return extents.target().dialect().table(requireNonNull(staging));
    }

    private String withContested() {
        if (!picksContested()) {
            return "";
        }
        StoredRows stored = requireNonNull(rows);
        List<String> sources = new ArrayList<>();
        if (staging != null) {
            sources.add("SELECT r._key FROM " + stagingTable() + " AS r WHERE r._order >= 0");
        }
        if (apart != null) {
            sources.add("SELECT r._key FROM " + apart.dialect().table(apart.name()) + " AS r");
        }
        // What holds of a key's newest row holds of one of its rows, and that takes no sort.
        String anyRow = "SELECT d._key FROM (SELECT r.*, " + extents.sortableName("r") + " AS _name FROM ("
                + stored.own(stored.key() + " IS NOT NULL") + ") AS r) AS d WHERE ";
        if (!absence.complete().isEmpty()) {
            sources.add(anyRow + isProvedAbsent() + isUnlisted());
        }
        if (hasCopies()) {
            sources.add(anyRow + isCopy());
        }
        String none = "SELECT " + extents.target().nothing(ColumnType.STRING) + " AS _key LIMIT 0";
        return "WITH " + CONTESTED + " AS (" + (sources.isEmpty() ? none : String.join("\nUNION ALL\n", sources))
                + ")\n";
    }

    private String isContested(StoredRows stored) {
        return picksContested()
                ? stored.key() + " IN (SELECT c._key FROM " + CONTESTED + " AS c)"
                : stored.key() + " IS NOT NULL";
    }

    private String newestRows() {
        return requireNonNull(rows).newest(rows.key() + " IS NOT NULL");
    }

    private String weighed() {
        return weighed(this::isContested);
    }

    /** @param among picks the table's rows that are witnesses */
    private String weighed(Function<StoredRows, String> among) {
        String judged = judged(lastSeen(witnesses(among)));
        return "SELECT d.* FROM (" + (tellsSharersApart() ? ranked(judged) : judged)
                + ") AS d WHERE d.fate IS NOT NULL";
    }

    /**
     * Of the documents that share a key, the best has the row. If that is one whose row was never written, it is left
     * out, so that the counts differ and it is read.
     */
    private String ranked(String judged) {
        return """
                SELECT d._key, d._id, d._cursor, d._read_at, d._name, d.staged, d.has_row,
                  CASE WHEN d.fate NOT IN %s THEN d.fate
                    WHEN ROW_NUMBER() OVER (PARTITION BY d._key, d.fate IN %s ORDER BY d._cursor DESC NULLS LAST, d._id DESC) > 1 THEN %s
                    WHEN d.fate = %s THEN d.fate END AS fate
                FROM (%s) AS d WHERE d.fate IS NOT NULL""".formatted(
                        Fate.anyOf(Fate.LIVE, Fate.SHARED),
                        Fate.anyOf(Fate.LIVE, Fate.SHARED, Fate.DELETED),
                        Fate.SHARED,
                        Fate.LIVE,
                        judged);
    }

    private String judged(String lastSeen) {
        // An adopted row has no id, and is the same document as any that was staged under its key.
        String unknowable = "d.fate = " + ENDED + (tellsSharersApart() ? " OR (d.key_staged AND d._id IS NULL)" : "");
        return """
                SELECT d._key, d._id, d._cursor, d._read_at, d._name, d.staged, d.has_row,
                  CASE WHEN %s THEN NULL
                    WHEN NOT d.staged AND d.has_row AND %s THEN %s
                    WHEN NOT d.staged AND %s THEN CASE WHEN NOT d.has_row THEN NULL WHEN d.key_staged THEN %s ELSE %s END
                    WHEN d.has_row AND d.fate IN %s THEN %s
                    WHEN d.fate != %s THEN d.fate END AS fate
                FROM (%s) AS d""".formatted(
                        unknowable,
                        isCopy(),
                        Fate.COPY,
                        isGone(),
                        Fate.REPLACED,
                        Fate.GONE,
                        Fate.anyOf(Fate.GONE, Fate.SHARED),
                        Fate.LIVE,
                        Fate.GONE,
                        lastSeen);
    }

    private String lastSeen(String witnesses) {
        String document = tellsSharersApart() ? "PARTITION BY w._key, w._id" : "PARTITION BY w._key";
        return """
                SELECT w._key, w._id, w._cursor, w._read_at, w.fate, %1$s AS _name,
                  MIN(w.witness) OVER (%2$s) = %3$s AS staged,
                  MIN(w.witness) OVER (PARTITION BY w._key) = %3$s AS key_staged,
                  MAX(CASE WHEN w.witness = %4$s AND w.fate = %5$s THEN 1 ELSE 0 END) OVER (%2$s) = 1 AS has_row
                FROM (%6$s) AS w WHERE TRUE
                QUALIFY ROW_NUMBER() OVER (%2$s ORDER BY w._read_at DESC NULLS LAST, w.witness, w._cursor DESC NULLS LAST) = 1""".formatted(extents.sortableName("w"), document, STAGING, TABLE, Fate.LIVE, witnesses);
    }

    private String witnesses(Function<StoredRows, String> among) {
        List<String> witnesses = new ArrayList<>();
        if (staging != null) {
            witnesses.add(witness(STAGING, liveUnlessDeleted(Fate.DELETED.toString()), stagingTable())
                    + " WHERE r._order >= 0");
        }
        if (apart != null) {
            witnesses.add(witness(APART, "r.fate", apart.dialect().table(apart.name())));
        }
        if (rows != null) {
            witnesses.add(witness(TABLE, liveUnlessDeleted(ENDED), "(" + rows.newest(among.apply(rows)) + ")"));
        }
        return String.join("\nUNION ALL\n", witnesses);
    }

    private static String witness(int rank, String fate, String source) {
        return "SELECT r._key, r._id, r._cursor, r._read_at, " + fate + " AS fate, " + rank + " AS witness FROM "
                + source + " AS r";
    }

    private static String liveUnlessDeleted(String otherwise) {
        return "CASE WHEN r._deleted THEN " + otherwise + " ELSE " + Fate.LIVE + " END";
    }

    private String isGone() {
        String gone = "d.fate = " + Fate.GONE;
        return (absence.complete().isEmpty() ? gone : "(" + gone + " OR (" + isProvedAbsent() + "))") + isUnlisted();
    }

    private String isProvedAbsent() {
        return extents.within(absence.complete()) + " AND " + isCompared() + " AND (d._read_at IS NULL OR d._read_at < "
                + extents.target().time(absence.at()) + ")";
    }

    /** A further condition, with its AND. */
    private String isUnlisted() {
        if (!absence.listed() || staging == null) {
            return "";
        }
        // Once every document with an id is staged, the id has shown its keys. A row with no id cannot be looked for in
        // a list of ids, so the list proves nothing against it.
        return " AND NOT COALESCE(d." + identity() + " IN (SELECT r." + identity() + " FROM " + stagingTable()
                + " AS r GROUP BY r." + identity()
                + " HAVING COUNT(CASE WHEN r._order < 0 THEN 1 END) > COUNT(DISTINCT CASE WHEN r._order >= 0 THEN r._key END)), TRUE)";
    }

    private boolean hasCopies() {
        return !absence.copies().isEmpty() && staging != null;
    }

    private String isCopy() {
        if (!hasCopies()) {
            return "FALSE";
        }
        return absence.copies().stream()
                .map(copies -> extents.within(List.of(copies.where()))
                        + " AND d._id IN (SELECT d._id FROM (SELECT r._id, r._cursor, "
                        + extents.sortableName("r") + " AS _name FROM " + stagingTable()
                        + " AS r WHERE r._order >= 0) AS d WHERE "
                        + extents.within(List.of(copies.originals())) + ")")
                .collect(joining(" OR ", "(", ")"));
    }

    private boolean tellsSharersApart() {
        return keys instanceof Keying.Fields fields && fields.ownIds();
    }
}
