package dev.tidemark.internal.table;

import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.schema.Changelog;
import dev.tidemark.internal.schema.ChangelogMaker;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.schema.Row;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.schema.TableFit;
import dev.tidemark.internal.schema.TimeColumns;
import dev.tidemark.internal.settings.DocumentPaths;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.FirebaseLayout;
import dev.tidemark.internal.spi.warehouse.Dialect;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.TableOptions;
import dev.tidemark.internal.table.sql.Adoption;
import dev.tidemark.internal.table.sql.ChangelogInsert;
import dev.tidemark.internal.table.sql.ChangelogRows;
import dev.tidemark.internal.table.sql.StoredRows;
import dev.tidemark.internal.table.sql.Target;
import dev.tidemark.internal.table.sql.TimeColumnFill;
import dev.tidemark.internal.table.sql.WriteMode;
import dev.tidemark.internal.table.state.Fingerprint;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The Firebase extension's table: a row for each change, with the document as JSON and none of Tidemark's columns. */
record ChangelogLayout(Export export, FirebaseLayout settings) implements TableLayout {
    /** How the extension describes the column that it fills from a document's field. */
    private static final String EXTENSIONS_TIME_COLUMN = "TimePartition";

    @Override
    public List<Column> columns(Schema schema, @Nullable Cursor cursor) {
        return columns();
    }

    @Override
    public Set<String> required() {
        return Changelog.REQUIRED;
    }

    @Override
    public boolean takes(String column) {
        return !OwnColumns.contains(column);
    }

    @Override
    public TableOptions defaultOptions() {
        return new TableOptions(null, List.of(sought()));
    }

    @Override
    public Schema knownColumns(Baseline found, TableFit fit) {
        return TimeColumns.addedTo(Changelog.schema(settings), settings.timeColumn());
    }

    @Override
    public void requireFit(TableName name, Baseline found, @Nullable Cursor cursor) {
        if (found.table() == null) {
            return;
        }
        List<Column> wanted = columns();
        for (Column column : wanted) {
            Column taken = Column.find(found.columns(), column.name()).orElse(null);
            if (taken == null ? column.mode() == Column.Mode.REQUIRED : !TableRules.holds(taken, column)) {
                throw TableCode.TABLE_UNFIT.needsFix(
                        name + " has no " + column.type() + " column " + column.name()
                                + ", which layout: firebase writes to.",
                        "Name the extension's table that ends in _raw_changelog, or one that does not exist yet.");
            }
        }
        TableRules.unfilled(found.columns(), wanted).findFirst().ifPresent(column -> {
            throw TableCode.TABLE_UNFIT.needsFix(
                    name + " has the REQUIRED column " + column + ", which layout: firebase does not fill.",
                    "Make the column NULLABLE.");
        });
        refuseUnfilledTime(name, found.table(), wanted);
    }

    /** Queries filter on such a column, and would find none of the rows that leave it null. */
    private static void refuseUnfilledTime(TableName name, TableInfo table, List<Column> wanted) {
        for (Column column : table.columns()) {
            boolean sought = column.description().contains(EXTENSIONS_TIME_COLUMN)
                    || table.layoutColumns().stream().limit(1).anyMatch(column.name()::equalsIgnoreCase);
            if (sought
                    && TableOptionRules.PARTITION_TYPES.contains(column.type())
                    && !table.defaulted().contains(column.name())
                    && Column.find(wanted, column.name()).isEmpty()) {
                throw TableCode.TABLE_UNFIT.needsFix(
                        name + " has the time column " + column.name() + ", which this export would leave null.",
                        "Add \"timeColumn: {name: " + column.name() + ", type: " + column.type()
                                + ", field: FIELD}\" to the destination, with the extension's TIME_PARTITIONING_FIRESTORE_FIELD."
                                + " The next run also fills the rows that lack it.");
            }
        }
    }

    @Override
    public boolean isComparable(List<Column> table) {
        return true;
    }

    @Override
    public boolean storesCursor() {
        return false;
    }

    @Override
    public boolean isForeign(Baseline found, @Nullable Adoption adoption) {
        return found.hasRows() && found.filledBy() == null;
    }

    @Override
    public BiFunction<Row, Changelog.Operation, Row> shaper() {
        ChangelogMaker maker = new ChangelogMaker(export);
        return (row, operation) -> row.with(maker.entry(row.key(), row, operation));
    }

    @Override
    public Value document(Row shaped) {
        return FieldPath.of(Changelog.DATA).find(shaped.fields());
    }

    @Override
    public String keyRoot() {
        return export.source().paths().map(DocumentPaths::root).orElse("");
    }

    @Override
    public StoredRows rows(Target target) {
        return new ChangelogRows(target);
    }

    @Override
    public WriteMode appending() {
        return new ChangelogInsert(settings);
    }

    @Override
    public List<String> catchUp(Target target, Fingerprint filledBy) {
        FirebaseLayout.TimeColumn time = settings.timeColumn();
        return time == null || filledBy.timeColumn() != null
                ? List.of()
                : List.of(new TimeColumnFill(target, time).sql());
    }

    @Override
    public String viewName(String table) {
        return table.replaceFirst("(?<=_raw)_changelog$", "") + "_latest";
    }

    @Override
    public boolean sharesView() {
        return true;
    }

    @Override
    public String newestFirst(Dialect dialect) {
        return dialect.name(Changelog.TIMESTAMP) + " DESC";
    }

    @Override
    public boolean tellsCreations() {
        return true;
    }

    @Override
    public boolean readsOldData() {
        return settings.oldData();
    }

    /** A flush looks up each document's previous row, or else reads only the newest rows. */
    private String sought() {
        return settings.oldData() ? Changelog.DOCUMENT_NAME : Changelog.TIMESTAMP;
    }

    private List<Column> columns() {
        return TimeColumns.addedTo(Changelog.columns(settings), settings.timeColumn());
    }
}
