package dev.tidemark.internal.export;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.schema.Changelog;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.settings.FirebaseLayout;
import dev.tidemark.internal.spi.warehouse.TableName;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a table must be like for Tidemark to write to it. */
public final class TableRules {
    /** Other tools have these too, with the same meaning. */
    private static final Set<String> SHARED = Set.of(OwnColumns.ID, OwnColumns.INSERTED_AT);

    private TableRules() {}

    /** Somebody may have dropped {@code _extra}, say, which the next run simply adds again. */
    public static boolean hasOwnColumns(List<Column> table) {
        return Stream.of(OwnColumns.KEY, OwnColumns.VERSION, OwnColumns.CURSOR, OwnColumns.READ_AT, OwnColumns.DELETED)
                .allMatch(name -> Column.find(table, name).isPresent());
    }

    /** What a run on an empty source leaves, before anyone can know the cursor's type. */
    static boolean isPlaceholder(Baseline baseline) {
        return !baseline.hasRows()
                && hasOwnColumns(baseline.columns())
                && baseline.columns().stream().allMatch(column -> OwnColumns.contains(column.name()));
    }

    public static void refuseClashes(TableName name, Baseline baseline, @Nullable Cursor cursor) {
        boolean ours = hasOwnColumns(baseline.columns());
        for (Column own : isPlaceholder(baseline) ? List.<Column>of() : OwnColumns.of(cursor)) {
            Column found = Column.find(baseline.columns(), own.name()).orElse(null);
            if (found != null && !((ours || SHARED.contains(own.name())) && holds(found, own))) {
                throw TidemarkException.needsFix(
                        name + " has a column " + found.name() + " (" + found.type()
                                + "), and Tidemark needs that name for a " + own.type() + " of its own.",
                        "Rename that column, or run with --reload, which keeps the table as a backup.");
            }
        }
    }

    public static void requireChangelog(TableName name, Baseline baseline, FirebaseLayout layout) {
        if (baseline.table() == null) {
            return;
        }
        String remedy = "Name the extension's table that ends in _raw_changelog, or one that does not exist yet.";
        List<Column> wanted = Changelog.columns(layout);
        for (Column column : wanted) {
            Column found = Column.find(baseline.columns(), column.name()).orElse(null);
            if (found == null ? column.mode() == Column.Mode.REQUIRED : !holds(found, column)) {
                throw TidemarkException.needsFix(
                        name + " has no " + column.type() + " column " + column.name()
                                + ", which layout: firebase writes to.",
                        remedy);
            }
        }
        unfilled(baseline.columns(), wanted).findFirst().ifPresent(column -> {
            throw TidemarkException.needsFix(
                    name + " has the REQUIRED column " + column + ", which layout: firebase does not fill.",
                    "Make the column NULLABLE.");
        });
    }

    public static void refuseUnfilled(TableName name, List<Column> table, Schema schema) {
        List<Column> filled = Column.union(OwnColumns.of(null), schema.columns());
        unfilled(table, filled).findFirst().ifPresent(column -> {
            throw TidemarkException.needsFix(
                    name + " has the REQUIRED column " + column + ", which no field of the documents fills.",
                    "Send a field to it with fields.rename, or make the column NULLABLE.");
        });
    }

    private static Stream<String> unfilled(List<Column> table, List<Column> filled) {
        Map<String, Column> byName = Column.byLowerCaseName(filled);
        return table.stream().flatMap(column -> {
            Column match = byName.get(column.name().toLowerCase(Locale.ROOT));
            if (match == null) {
                return column.mode() == Column.Mode.REQUIRED ? Stream.of(column.name()) : Stream.empty();
            }
            return unfilled(column.fields(), match.fields()).map(inner -> column.name() + "." + inner);
        });
    }

    private static boolean holds(Column found, Column own) {
        return !found.repeated()
                && (found.type() == own.type()
                        || (own.name().equals(OwnColumns.INSERTED_AT) && found.type() == ColumnType.DATETIME));
    }
}
