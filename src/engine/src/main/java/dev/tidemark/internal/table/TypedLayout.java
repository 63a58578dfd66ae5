package dev.tidemark.internal.table;

import dev.tidemark.api.Remedy;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.schema.Changelog;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.schema.Row;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.schema.TableFit;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.spi.warehouse.Dialect;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.TableOptions;
import dev.tidemark.internal.table.sql.Adoption;
import dev.tidemark.internal.table.sql.StoredRows;
import dev.tidemark.internal.table.sql.Target;
import dev.tidemark.internal.table.sql.WriteMode;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A column for each field, beside Tidemark's own. */
record TypedLayout(Export export) implements TableLayout {
    /** Other tools have these too, with the same meaning. */
    private static final Set<String> SHARED = Set.of(OwnColumns.ID, OwnColumns.INSERTED_AT);

    /** Somebody may have dropped {@code _extra}, say, which the next run simply adds again. */
    static boolean hasOwnColumns(List<Column> table) {
        return Stream.of(OwnColumns.KEY, OwnColumns.VERSION, OwnColumns.CURSOR, OwnColumns.READ_AT, OwnColumns.DELETED)
                .allMatch(name -> Column.find(table, name).isPresent());
    }

    /** What a run on an empty source leaves, before anyone can know the cursor's type. */
    static boolean isPlaceholder(Baseline found) {
        return !found.hasRows()
                && hasOwnColumns(found.columns())
                && found.columns().stream().allMatch(column -> OwnColumns.contains(column.name()));
    }

    @Override
    public List<Column> columns(Schema schema, @Nullable Cursor cursor) {
        return Column.union(schema.columns(), OwnColumns.of(cursor));
    }

    @Override
    public Set<String> required() {
        return Set.of();
    }

    @Override
    public boolean takes(String column) {
        return !column.equals(OwnColumns.ORDER);
    }

    @Override
    public TableOptions defaultOptions() {
        return export.destination().mode() == Destination.Mode.APPEND
                ? new TableOptions(
                        new Destination.Partitioning(OwnColumns.INSERTED_AT, "DAY"),
                        List.of(OwnColumns.CURSOR, OwnColumns.KEY))
                : new TableOptions(null, List.of(OwnColumns.KEY));
    }

    @Override
    public Schema knownColumns(Baseline found, TableFit fit) {
        return hasOwnColumns(found.columns()) ? fit.reconcile(found.state().columns()) : Schema.EMPTY;
    }

    @Override
    public void requireFit(TableName name, Baseline found, @Nullable Cursor cursor) {
        boolean ours = hasOwnColumns(found.columns());
        for (Column own : isPlaceholder(found) ? List.<Column>of() : OwnColumns.of(cursor)) {
            Column taken = Column.find(found.columns(), own.name()).orElse(null);
            if (taken != null && !((ours || SHARED.contains(own.name())) && TableRules.holds(taken, own))) {
                throw TableCode.TABLE_UNFIT
                        .needsFix(
                                name + " has a column " + taken.name() + " (" + taken.type()
                                        + "), and Tidemark needs that name for a " + own.type() + " of its own.",
                                "Rename that column, or reload the table, which keeps it as a backup.")
                        .offering(Remedy.RELOAD);
            }
        }
    }

    @Override
    public boolean isComparable(List<Column> table) {
        return Column.find(table, OwnColumns.VERSION).isPresent();
    }

    @Override
    public boolean storesCursor() {
        return true;
    }

    @Override
    public boolean isForeign(Baseline found, @Nullable Adoption adoption) {
        return found.table() != null && (adoption != null || !hasOwnColumns(found.columns()));
    }

    @Override
    public BiFunction<Row, Changelog.Operation, Row> shaper() {
        return (row, operation) -> operation == Changelog.Operation.DELETE ? row.withoutFields() : row;
    }

    @Override
    public Value document(Row shaped) {
        return shaped.fields();
    }

    @Override
    public String keyRoot() {
        return "";
    }

    @Override
    public StoredRows rows(Target target) {
        return new StoredRows.Own(target);
    }

    @Override
    public WriteMode appending() {
        return new WriteMode.Append();
    }

    @Override
    public String viewName(String table) {
        return table + "_latest";
    }

    @Override
    public boolean sharesView() {
        return false;
    }

    @Override
    public String newestFirst(Dialect dialect) {
        return "_inserted_at DESC, _cursor DESC";
    }

    @Override
    public boolean tellsCreations() {
        return false;
    }

    @Override
    public boolean readsOldData() {
        return false;
    }
}
