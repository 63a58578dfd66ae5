package dev.tidemark.internal.table;

import static java.util.stream.Collectors.joining;

import dev.tidemark.api.Remedy;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.spi.warehouse.Protection;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.table.state.Fingerprint;
import dev.tidemark.internal.table.state.State;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What a table must be like for Tidemark to write to it, in any layout. */
public final class TableRules {
    private TableRules() {}

    public static void refuseUnfilled(TableName name, List<Column> table, Schema schema) {
        List<Column> filled = Column.union(OwnColumns.of(null), schema.columns());
        unfilled(table, filled).findFirst().ifPresent(column -> {
            throw TableCode.TABLE_UNFIT.needsFix(
                    name + " has the REQUIRED column " + column + ", which no field of the documents fills.",
                    "Send a field to it with fields.rename, or make the column NULLABLE.");
        });
    }

    /** Also for a table that is empty or is built anew, since its hashes are joined with those of other tables. */
    public static void refuseOtherHashKey(TableName name, Fingerprint wanted, State state) {
        Fingerprint last = state.export();
        if (last != null && wanted.hasOtherHashKeyThan(last)) {
            throw TableCode.HASH_KEY_CHANGED
                    .needsFix(
                            "The hashKey is not the one that " + name + " was filled with, so every hash would change.",
                            "Correct the key. If it is meant to change, reload the table with a new hash key.")
                    .offering(Remedy.NEW_HASH_KEY);
        }
    }

    /** @param lost what the table has, and the one that is to take its place would not */
    public static void refuseLosing(TableName name, Set<Protection> lost) {
        if (!lost.isEmpty()) {
            String words = lost.stream().sorted().map(Protection::words).collect(joining(" and "));
            throw TableCode.TABLE_PROTECTED.needsFix(
                    name + " has " + words
                            + ". A new table in its place would lack them, and show everything to its readers.",
                    "Shut the readers out, remove the " + words
                            + ", and add them again afterwards. Or export to another table.");
        }
    }

    static Stream<String> unfilled(List<Column> table, List<Column> filled) {
        Map<String, Column> byName = Column.byLowerCaseName(filled);
        return table.stream().flatMap(column -> {
            Column match = byName.get(column.name().toLowerCase(Locale.ROOT));
            if (match == null) {
                return column.mode() == Column.Mode.REQUIRED ? Stream.of(column.name()) : Stream.empty();
            }
            return unfilled(column.fields(), match.fields()).map(inner -> column.name() + "." + inner);
        });
    }

    static boolean holds(Column found, Column own) {
        return !found.repeated()
                && (found.type() == own.type()
                        || (own.name().equals(OwnColumns.INSERTED_AT) && found.type() == ColumnType.DATETIME));
    }
}
