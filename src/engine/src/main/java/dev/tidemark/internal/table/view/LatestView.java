package dev.tidemark.internal.table.view;

import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.support.Words;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.TableCode;
import dev.tidemark.internal.table.sql.StoredRows;
import java.util.Optional;

/** The view of each key's newest row, which every table has unless it is in mode {@code replace}. */
public record LatestView(ManagedTable table) {
    private static final String MARK = "Made by Tidemark";

    /** Empty unless Tidemark has made it. */
    public Optional<TableName> find() {
        return table.warehouse().describe(name()).filter(LatestView::isOurs).map(ours -> name());
    }

    /**
     * It is defined anew when the table's columns change, because warehouses remember a view's columns.
     *
     * @param current a query for the current documents
     */
    void keep(StoredRows rows, String current, Events events) {
        if (table.export().destination().mode() == Destination.Mode.REPLACE) {
            find().ifPresent(table.warehouse()::drop);
            return;
        }
        Optional<TableInfo> existing = table.warehouse().describe(name());
        String description = "The newest row of each key in " + table.name().table() + ", deleted ones left out. "
                + MARK + " (" + Words.digest(current + rows.target().columns(), 8) + ").";
        if (existing.isEmpty()
                || (isOurs(existing.get()) && !existing.get().description().equals(description))) {
            table.warehouse().defineView(name(), current, description);
        } else if (!isOurs(existing.get()) && !table.layout().sharesView()) {
            events.warn(
                    TableCode.FOREIGN_VIEW.warning(
                            name()
                                    + " is not Tidemark's, so it is left as it is. Drop or rename it to get the view of each key's newest row."));
        }
    }

    private TableName name() {
        return table.name().sibling(table.layout().viewName(table.name().table()));
    }

    private static boolean isOurs(TableInfo view) {
        return view.view() && view.description().contains(MARK);
    }
}
