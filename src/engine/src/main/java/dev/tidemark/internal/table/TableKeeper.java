package dev.tidemark.internal.table;

import dev.tidemark.api.RunEvent;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.support.Events;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Makes the table ready for a run's rows. Every step can be repeated, and none changes a row. */
public final class TableKeeper {

    private final ManagedTable managed;
    private final Warehouse warehouse;
    private final TableName name;
    private final Blueprint blueprint;
    private final Events events;

    public TableKeeper(ManagedTable managed, Blueprint blueprint, Events events) {
        this.managed = managed;
        this.warehouse = managed.warehouse();
        this.name = managed.name();
        this.blueprint = blueprint;
        this.events = events;
    }

    /** Whether {@link #conform} would have anything to do. */
    public boolean mustChange(Baseline found, Schema schema) {
        return hasWrongCursor(found)
                || !Column.union(found.columns(), columns(schema)).equals(found.columns())
                || widens(found, schema);
    }

    public boolean widens(Baseline found, Schema schema) {
        return !toWiden(found.columns(), columns(schema)).isEmpty();
    }

    /** Why no new table can have these columns, if none can. */
    public Optional<TidemarkException> objection(Schema schema) {
        return TableOptionRules.objection(TableOptionRules.of(managed.export()), columns(schema));
    }

    /** Moves the old table out of a reload's way. */
    public void keepAs(String backup) {
        warehouse.keepAs(name, backup);
        events.warn(TableCode.BACKUP_KEPT.warning(
                "The old table is kept as " + name.sibling(backup) + ". Drop it when you no longer need it."));
    }

    public void conform(Baseline found, Schema schema) {
        if (hasWrongCursor(found)) {
            warehouse.drop(name);
        }
        List<Column> wanted = columns(schema);
        Optional<TableInfo> table = warehouse.outline(name);
        if (table.isEmpty()) {
            warehouse.create(name, wanted, TableOptionRules.of(managed.export()));
        }
        for (Column column : toWiden(table.map(TableInfo::columns).orElse(List.of()), wanted)) {
            warehouse.execute(warehouse.dialect().widen(name, column.name()));
        }
        warehouse.addColumns(name, wanted);
        List<String> added = added("", found.columns(), schema.columns()).toList();
        if (found.hasRows() && !added.isEmpty()) {
            events.send(new RunEvent.ColumnsAdded(added));
        }
    }

    private static Stream<String> added(String prefix, List<Column> existing, List<Column> wanted) {
        Map<String, Column> known = Column.byLowerCaseName(existing);
        return wanted.stream().flatMap(column -> {
            Column old = known.get(column.name().toLowerCase(Locale.ROOT));
            return old == null
                    ? Stream.of(prefix + column.name())
                    : added(prefix + old.name() + ".", old.fields(), column.fields());
        });
    }

    private boolean hasWrongCursor(Baseline found) {
        return TypedLayout.isPlaceholder(found)
                && Column.find(found.columns(), OwnColumns.CURSOR).orElseThrow().type()
                        != OwnColumns.cursorType(blueprint.cursor());
    }

    /** Only columns that this run widened, and so has found to hold nothing that a double would round. */
    private List<Column> toWiden(List<Column> table, List<Column> wanted) {
        Map<String, Column> planned = Column.byLowerCaseName(blueprint.schema().columns());
        Map<String, Column> existing = Column.byLowerCaseName(table);
        return wanted.stream()
                .filter(column -> column.type() == ColumnType.FLOAT64)
                .filter(column -> Stream.of(planned, existing)
                        .map(columns -> columns.get(column.name().toLowerCase(Locale.ROOT)))
                        .allMatch(before -> before != null && before.type() == ColumnType.INT64))
                .toList();
    }

    private List<Column> columns(Schema schema) {
        return managed.layout().columns(schema, blueprint.cursor());
    }
}
