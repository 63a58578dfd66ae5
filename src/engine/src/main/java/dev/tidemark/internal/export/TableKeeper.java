package dev.tidemark.internal.export;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.schema.Changelog;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.support.Words;
import dev.tidemark.internal.table.Target;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the table and its view ready for a run's rows. Every step can be repeated, and none changes a row. */
public final class TableKeeper {
    private static final String VIEW_MARK = "Made by Tidemark";

    private final Session session;
    private final Warehouse warehouse;
    private final TableName name;
    private final Plan plan;

    public TableKeeper(Session session, Plan plan) {
        this.session = session;
        this.warehouse = session.warehouse();
        this.name = warehouse.target();
        this.plan = plan;
    }

    /** Whether {@link #conform} would have anything to do. */
    public boolean mustChange(Baseline found, Schema schema) {
        List<Column> wanted = columns(schema);
        return plan.backup() != null
                || hasWrongCursor(found)
                || !Column.union(found.columns(), wanted).equals(found.columns())
                || !toWiden(found.columns(), wanted).isEmpty();
    }

    public boolean canCreate(Schema schema) {
        return TableOptionRules.objection(TableOptionRules.of(session.export()), columns(schema))
                .isEmpty();
    }

    public void conform(Baseline found, Schema schema) {
        String backup = plan.backup();
        if (backup != null) {
            if (warehouse.describe(name).isPresent()
                    && warehouse.describe(name.sibling(backup)).isEmpty()) {
                warehouse.execute(warehouse.dialect().rename(name, backup));
            }
            session.events()
                    .warn("The old table is kept as " + name.sibling(backup) + ". Drop it when you no longer need it.");
        } else if (hasWrongCursor(found)) {
            warehouse.drop(name);
        }
        List<Column> wanted = columns(schema);
        Optional<TableInfo> table = warehouse.describe(name);
        if (table.isEmpty()) {
            warehouse.create(name, wanted, TableOptionRules.of(session.export()));
        }
        for (Column column : toWiden(table.map(TableInfo::columns).orElse(List.of()), wanted)) {
            warehouse.execute(warehouse.dialect().widen(name, column.name()));
        }
        warehouse.addColumns(name, wanted);
    }

    /** The view is defined anew when the table's columns change, because warehouses remember a view's columns. */
    public void keepView(Target target, TableInfo table) {
        boolean changelog = target.changelog() != null;
        TableName view = name.sibling(
                (changelog ? name.table().replaceFirst("(?<=_raw)_changelog$", "") : name.table()) + "_latest");
        if (!session.keepsHistory() && plan.hadRows()) {
            return;
        }
        Optional<TableInfo> existing = warehouse.describe(view);
        boolean ours = existing.filter(info -> info.view() && info.description().contains(VIEW_MARK))
                .isPresent();
        String description = "The newest row of each key in " + name.table() + ", deleted ones left out. " + VIEW_MARK
                + " (" + Words.digest(target.latest() + table.columns(), 8) + ").";
        if (!session.keepsHistory()) {
            if (ours) {
                warehouse.drop(view);
            }
        } else if (existing.isPresent() && !ours) {
            if (changelog) {
                // The extension's own view shows Tidemark's rows too.
                return;
            }
            session.events()
                    .warn(
                            view
                                    + " is not Tidemark's, so it is left as it is. Drop or rename it to get the view of each key's newest row.");
        } else if (!existing.map(TableInfo::description).orElse("").equals(description)) {
            warehouse.defineView(view, target.latest(), description);
        }
    }

    private boolean hasWrongCursor(Baseline found) {
        return TableRules.isPlaceholder(found)
                && Column.find(found.columns(), OwnColumns.CURSOR).orElseThrow().type()
                        != OwnColumns.cursorType(plan.scan().cursor());
    }

    /** Only columns that this run widened, and so has found to hold nothing that a double would round. */
    private List<Column> toWiden(List<Column> table, List<Column> wanted) {
        Map<String, Column> planned = Column.byLowerCaseName(plan.schema().columns());
        Map<String, Column> existing = Column.byLowerCaseName(table);
        return wanted.stream()
                .filter(column -> column.type() == ColumnType.FLOAT64)
                .filter(column -> Stream.of(planned, existing)
                        .map(columns -> columns.get(column.name().toLowerCase(Locale.ROOT)))
                        .allMatch(before -> before != null && before.type() == ColumnType.INT64))
                .toList();
    }

    private List<Column> columns(Schema schema) {
        return columns(session.export(), schema, plan.scan().cursor());
    }

    /** Those of a new table. */
    public static List<Column> columns(Export export, Schema schema, @Nullable Cursor cursor) {
        return export.firebase() != null
                ? Changelog.columns(export.firebase())
                : Column.union(schema.columns(), OwnColumns.of(cursor));
    }
}
