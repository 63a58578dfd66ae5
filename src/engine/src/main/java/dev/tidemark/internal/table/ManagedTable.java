package dev.tidemark.internal.table;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.Remedy;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.schema.TableFit;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.TableOptions;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.support.Words;
import dev.tidemark.internal.table.sql.AdoptedRows;
import dev.tidemark.internal.table.sql.Adoption;
import dev.tidemark.internal.table.sql.ApartTable;
import dev.tidemark.internal.table.sql.Removals;
import dev.tidemark.internal.table.sql.StoredRows;
import dev.tidemark.internal.table.sql.Target;
import dev.tidemark.internal.table.sql.WriteMode;
import dev.tidemark.internal.table.state.Fingerprint;
import dev.tidemark.internal.table.state.State;
import dev.tidemark.internal.table.state.StateTable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An export's destination table, with the small tables that Tidemark keeps beside it. */
public record ManagedTable(Warehouse warehouse, Export export) {
    public TableName name() {
        return warehouse.target();
    }

    public TableLayout layout() {
        return TableLayout.of(export);
    }

    public StateTable state() {
        return new StateTable(warehouse);
    }

    public boolean keepsHistory() {
        return export.destination().mode() == Destination.Mode.APPEND;
    }

    public Optional<TableInfo> describe() {
        return warehouse.describe(name());
    }

    /** The state is read first: whatever another run publishes after that makes this run fail at its fence. */
    public Baseline read() {
        Baseline found = readDuringMigration();
        if (found.state().migration() != null) {
            throw TableCode.MIGRATION_UNFINISHED
                    .unavailable(
                            name() + " is being migrated, or a migration of it was interrupted.",
                            "Wait until it has ended. If none is going on, migrate again to finish it.",
                            null)
                    .offering(Remedy.MIGRATE);
        }
        return found;
    }

    public Baseline readDuringMigration() {
        warehouse.requireUsable();
        State state = state().read();
        Fingerprint filledBy = state.export();
        boolean sharedDataset = !state().name().sibling(name().table()).equals(name());
        if (sharedDataset
                && filledBy != null
                && !filledBy.table().equals(export.destination().identity())) {
            throw TableCode.STATE_OF_OTHER_TABLE.needsFix(
                    state().name() + " holds the state of another table of the same name (" + filledBy.table() + ").",
                    "Give this export another workDataset or table name.");
        }
        TableInfo table = describe().orElse(null);
        if (table != null && table.view()) {
            throw TableCode.TABLE_UNFIT.needsFix(
                    name() + " is a view.", "Name a table, or one that does not exist yet.");
        } else if (!target(table, null).canBeQueried()) {
            throw TableCode.TABLE_UNFIT.needsFix(
                    name() + " requires a partition filter on "
                            + requireNonNull(table).filterColumn() + ", and Tidemark can write one for times only.",
                    "Switch off require_partition_filter on the table.");
        }
        boolean hasRows = table != null
                && (table.streamed() || !warehouse.head(name(), 1).values().isEmpty());
        return new Baseline(state, table, hasRows, warehouse.now());
    }

    /** With the columns that a follower has added since. After another run this is lost anyway, and stays as it is. */
    public Baseline withPresentColumns(Baseline found) {
        State present = state().read();
        TableInfo described = describe().orElse(null);
        return described != null && present.runId().equals(found.state().runId())
                ? new Baseline(present, described, found.hasRows(), found.now())
                : found;
    }

    /** The column map, held against the table as it is. */
    public Schema knownColumns(Baseline found) {
        return layout().knownColumns(found, fit(found.columns()));
    }

    public TableFit fit(List<Column> columns) {
        return new TableFit(columns, export.fields(), warehouse.dialect()::stored);
    }

    /** @param table null if it does not exist */
    public Target target(@Nullable TableInfo table, @Nullable Cursor cursor) {
        List<Column> columns = table == null ? List.of() : table.columns();
        Column filter = Optional.ofNullable(table)
                .map(TableInfo::filterColumn)
                .map(column -> Column.find(columns, column).orElse(Column.of(column, ColumnType.TIMESTAMP)))
                .orElse(null);
        return new Target(warehouse.dialect(), name(), OwnColumns.cursorType(cursor), columns, filter);
    }

    /** @param schema the column map, by which an adopted table's columns are found */
    public StoredRows rows(Target target, @Nullable Adoption adoption, Schema schema) {
        if (adoption == null) {
            return layout().rows(target);
        }
        Export.DeletedRule rule = export.deleted();
        Optional<Adoption.OldColumn> column = Optional.ofNullable(rule)
                .flatMap(given -> fit(target.columns()).locate(schema, given.field()))
                .filter(chain -> chain.stream().noneMatch(Column::repeated))
                .map(Adoption.OldColumn::of)
                .filter(old -> Set.of(ColumnType.STRING, ColumnType.INT64, ColumnType.BOOL)
                        .contains(old.type()));
        return new AdoptedRows(target, adoption, column.orElse(null), rule == null ? List.of() : rule.values());
    }

    /** Those of a table that Tidemark has filled, as its state has them. */
    public StoredRows rowsOf(Baseline found) {
        return rows(
                target(name(), requireNonNull(found.table())),
                requireNonNull(found.filledBy()).adoption(),
                found.state().columns());
    }

    /** The table or a backup, with the type of cursor that it has. */
    public Target target(TableName name, TableInfo table) {
        Target plain = target(table, null);
        ColumnType cursorType = Column.find(table.columns(), OwnColumns.CURSOR)
                .map(Column::type)
                .orElse(plain.cursorType());
        return new Target(plain.dialect(), name, cursorType, plain.columns(), plain.filter());
    }

    public WriteMode writeMode() {
        return keepsHistory() ? layout().appending() : merging();
    }

    public WriteMode merging() {
        return new WriteMode.Merge(
                warehouse.describe(removals().name()).map(table -> removals()).orElse(null));
    }

    /** A billed query. */
    public boolean hasRow(Target target, String condition) {
        return !warehouse.query(target.anyRow(condition), 1).values().isEmpty();
    }

    /** Before a follower's first flush. */
    public void expectRemovals() {
        if (!keepsHistory()) {
            warehouse.create(removals().name(), Removals.COLUMNS, new TableOptions(null, List.of()));
        }
    }

    /** Empty unless a run has had something to put there. */
    public Optional<ApartTable> apart() {
        return warehouse.describe(apartName()).map(table -> new ApartTable(warehouse.dialect(), apartName()));
    }

    public ApartTable createApart(ColumnType cursorType) {
        warehouse.create(apartName(), ApartTable.columns(cursorType), new TableOptions(null, List.of()));
        return new ApartTable(warehouse.dialect(), apartName());
    }

    /** The tables that reloads have moved aside, oldest first. */
    public List<TableName> backups() {
        String prefix = name().table() + "_backup_";
        return warehouse.tables(name().sibling(prefix)).stream()
                .filter(backup -> backup.table().substring(prefix.length()).matches("\\d{8}_\\d{6}"))
                .toList();
    }

    /** Starts the name of every table that a migration works with. */
    public TableName migrationPrefix() {
        return warehouse.work(
                "_tidemark_migration_" + Words.digest(export.destination().identity(), 12) + "_");
    }

    /** Those of the small tables with a column {@code _key} that exist. */
    public List<TableName> keyLists() {
        return Stream.of(apartName(), removals().name())
                .filter(list -> warehouse.describe(list).isPresent())
                .toList();
    }

    public TableName apartName() {
        return warehouse.work("_tidemark_apart_" + name().table());
    }

    public Removals removals() {
        return new Removals(warehouse.dialect(), warehouse.work("_tidemark_gone_" + name().table()));
    }
}
