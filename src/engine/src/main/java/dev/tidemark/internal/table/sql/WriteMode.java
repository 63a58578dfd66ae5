package dev.tidemark.internal.table.sql;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How the result of a {@link Comparison} gets into the table. */
public sealed interface WriteMode permits WriteMode.Append, WriteMode.Merge, ChangelogInsert {
    /** The temporary table that holds that result. */
    String CHANGES = "_tidemark_changes";

    /** @param columns those that the staging table passes on */
    List<String> writes(Comparison comparison, List<String> columns);

    default boolean keepsHistory() {
        return true;
    }

    /** Whether staged row {@code s} is to be written where the table has no row of its key. */
    default String wantsNewKey(Staged staged) {
        return "TRUE";
    }

    /** What {@link #wantsNewKey} needs joined to {@code s}. */
    default String furtherJoin(Staged staged) {
        return "";
    }

    /** Whether change {@code c} brings its staged row into the table. */
    default String isInserted() {
        return "c.kind != 'deleted'";
    }

    /** A row for each version, and a tombstone for a document that is gone. */
    record Append() implements WriteMode {
        @Override
        public List<String> writes(Comparison comparison, List<String> columns) {
            Fates fates = comparison.staged().fates();
            String rows = insert(comparison, columns);
            return fates == null ? List.of(rows) : List.of(tombstones(comparison.target(), fates), rows);
        }

        /** A tombstone keeps the cursor of the row that it ends, so that a cursor range which holds one holds both. */
        private static String tombstones(Target target, Fates fates) {
            return target.insertInto("_key, _id, _version, _cursor, _read_at, _deleted")
                    + "c._key, c._id, 0, c._cursor, " + target.time(fates.goneAt()) + ", TRUE FROM " + CHANGES
                    + " AS c WHERE c.kind = 'deleted'";
        }
    }

    /**
     * One row for each live key.
     *
     * @param removals null unless the table has been followed
     */
    record Merge(@Nullable Removals removals) implements WriteMode {
        @Override
        public List<String> writes(Comparison comparison, List<String> columns) {
            List<String> statements = Lists.newArrayList(
                    "DELETE FROM " + comparison.target().from() + " AND "
                            + comparison.rows().key() + " IN (SELECT c._key FROM " + CHANGES
                            + " AS c WHERE c.kind != 'missing')",
                    insert(comparison, columns));
            if (removals != null) {
                statements.add(
                        comparison.staged() instanceof Staged.Heard
                                ? removals.addFrom(comparison.stagingTable())
                                : removals.clear());
            }
            return statements;
        }

        @Override
        public boolean keepsHistory() {
            return false;
        }

        @Override
        public String wantsNewKey(Staged staged) {
            return "NOT s._deleted"
                    + heeded(staged)
                            .map(known -> " AND (g._key IS NULL OR g._read_at <= s._read_at)")
                            .orElse("");
        }

        @Override
        public String furtherJoin(Staged staged) {
            return heeded(staged)
                    .map(known -> "\nLEFT JOIN (" + known.latest() + ") AS g ON g._key = s._key")
                    .orElse("");
        }

        @Override
        public String isInserted() {
            return "NOT c._deleted";
        }

        private Optional<Removals> heeded(Staged staged) {
            return Optional.ofNullable(removals).filter(known -> staged instanceof Staged.Scanned);
        }
    }

    private static String insert(Comparison comparison, List<String> columns) {
        List<String> names = Lists.transform(columns, comparison.target().dialect()::name);
        return comparison.target().insertInto(String.join(", ", names))
                + names.stream().map(name -> "s." + name).collect(joining(", "))
                + "\nFROM " + comparison.staged().values(comparison.target().dialect())
                + " AS s WHERE s._order IN (SELECT c._order FROM " + CHANGES
                + " AS c WHERE "
                + comparison.mode().isInserted() + ")"
                + comparison.target().dialect().inSlice("s._order");
    }
}
