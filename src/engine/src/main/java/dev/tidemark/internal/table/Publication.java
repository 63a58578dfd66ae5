package dev.tidemark.internal.table;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.spi.warehouse.Dialect;
import dev.tidemark.internal.spi.warehouse.TableName;
import java.util.ArrayList;
import java.util.List;

/**
 * The one transaction that makes the rows of a run or a flush appear, for every mode, layout and warehouse.
 *
 * @param rows how many the manifests count
 * @param columns those that the staging table passes on
 * @param needsRows the plan took rows in the table for granted, and read only a window
 */
public record Publication(
        Comparison comparison,
        TableName stateTable,
        StateChange change,
        long rows,
        List<String> columns,

        boolean needsRows,
        boolean allowsDeletes) {

    private static final String CHANGES = "_tidemark_changes";

    /** What the transaction checks before it commits. */
    public enum Guard {
        FENCE,
        STAGED_ROWS,
        TABLE_HAS_ROWS,
        MOST_KEYS_REMAIN;

        public String message() {
            return "Tidemark check failed: " + name();
        }
    }

    public List<String> statements() {
        Target target = comparison.target();
        Dialect dialect = target.dialect();
        String state = dialect.table(stateTable);
        List<String> statements = new ArrayList<>();
        statements.add(
                require(Guard.FENCE, "SELECT COUNT(*) FROM " + state + " WHERE " + change.fence(dialect), "= 1"));
        // Two transactions that update one table exclude each other; two that only insert would both commit.
        statements.add("UPDATE " + state + " SET " + change.assignments(target) + " WHERE TRUE");
        statements.add(require(Guard.STAGED_ROWS, "SELECT COUNT(*) FROM " + comparison.stagingTable(), "= " + rows));
        if (needsRows) {
            statements.add(require(Guard.TABLE_HAS_ROWS, target.anyRow("TRUE"), "IS NOT NULL"));
        }
        statements.add("CREATE TEMP TABLE " + CHANGES + " AS\n" + comparison.changes());
        if (comparison.findsGone() && !allowsDeletes) {
            statements.add(require(
                    Guard.MOST_KEYS_REMAIN,
                    "SELECT 2 * COUNT(*) FROM " + CHANGES + " WHERE kind = 'deleted'",
                    "<= (SELECT COUNT(*) FROM (" + comparison.newest() + ") AS n WHERE NOT n._deleted)"));
        }
        statements.addAll(writes());
        Removals removals = comparison.removals();
        if (removals != null) {
            statements.add(comparison.live() == null ? removals.clear() : removals.addFrom(comparison.stagingTable()));
        }
        String count = "SELECT COUNT(*) FROM " + CHANGES;
        statements.add("UPDATE " + state + " SET "
                + change.counts(count, count + " AS c WHERE c.has_extra AND " + isInserted()) + " WHERE TRUE");
        return statements;
    }

    private List<String> writes() {
        Target target = comparison.target();
        if (target.changelog() != null) {
            return List.of(new ChangelogInsert(comparison, target.changelog(), CHANGES).sql());
        } else if (!comparison.keepsHistory()) {
            return List.of(
                    "DELETE FROM " + target.from() + " AND " + target.key() + " IN (SELECT c._key FROM " + CHANGES
                            + " AS c WHERE c.kind != 'missing')",
                    insert());
        }
        return comparison.findsGone() ? List.of(tombstones(), insert()) : List.of(insert());
    }

    private String insert() {
        Dialect dialect = comparison.target().dialect();
        List<String> names = columns.stream().map(dialect::name).toList();
        return into(String.join(", ", names))
                + names.stream().map(name -> "s." + name).collect(joining(", ")) + "\nFROM " + comparison.stagingTable()
                + " AS s WHERE s._order IN (SELECT c._order FROM " + CHANGES + " AS c WHERE " + isInserted() + ")";
    }

    /** A tombstone keeps the cursor of the row that it ends, so that a window which holds one holds both. */
    private String tombstones() {
        return into("_key, _id, _version, _cursor, _read_at, _deleted") + "c._key, c._id, 0, c._cursor, "
                + comparison.target().dialect().time(requireNonNull(comparison.goneAt()), ColumnType.TIMESTAMP)
                + ", TRUE FROM " + CHANGES
                + " AS c WHERE c.kind = 'deleted'";
    }

    private String into(String names) {
        Dialect dialect = comparison.target().dialect();
        return "INSERT INTO " + dialect.table(comparison.target().name()) + " (_inserted_at, " + names
                + ")\nSELECT CAST(" + dialect.now() + " AS "
                + dialect.type(comparison.target().insertedAtType()) + "), ";
    }

    private String isInserted() {
        return comparison.keepsHistory() ? "c.kind != 'deleted'" : "NOT c._deleted";
    }

    private String require(Guard guard, String query, String test) {
        return comparison.target().dialect().require("(" + query + ") " + test, guard.message());
    }
}
