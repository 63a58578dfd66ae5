package dev.tidemark.internal.table.view;

import static java.util.stream.Collectors.toSet;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.settings.ViewSettings;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.support.Words;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.TableCode;
import dev.tidemark.internal.table.sql.AdoptedRows;
import dev.tidemark.internal.table.sql.StoredRows;
import dev.tidemark.internal.table.sql.Versions;
import dev.tidemark.internal.table.tail.TailView;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Keeps a table's views in step with it. It starts no job. A view's description is the only
 * record of it: that tells whose it is, and by a digest whether it is up to date.
 */
public final class ViewKeeper {
    private final ManagedTable table;
    private final Warehouse warehouse;
    private final Events events;

    public ViewKeeper(ManagedTable table, Events events) {
        this.table = table;
        this.warehouse = table.warehouse();
        this.events = events;
    }

    /**
     * Makes the views, and drops those of Tidemark's that are no longer asked for.
     *
     * @param before the table's columns before this run added any
     */
    public void keep(StoredRows stored, Schema schema, List<Column> before) {
        StoredRows rows = keepBase(stored);
        List<ViewQuery> wanted = wanted(rows, schema);
        // First, since in DuckDB a view that is to go may differ from a new one only in letter case.
        attempt("Views that are no longer asked for were left", () -> dropAllBut(wanted));
        define(wanted, rows, before);
    }

    /** Drops none. */
    public void update(StoredRows stored, Schema schema, List<Column> before) {
        StoredRows rows = keepBase(stored);
        define(wanted(rows, schema), rows, before);
    }

    /** The warnings that {@link #keep} would give for a table with these columns. It writes nothing. */
    public void foresee(StoredRows rows, Schema schema, List<Column> before) {
        wanted(rows, schema).forEach(query -> change(query, rows, before));
    }

    /** The views that Tidemark has made for this table, but for that of each key's newest row. */
    public List<TableName> made() {
        return madeBut(Set.of());
    }

    /** Keeps the views that no export has to ask for, and returns the rows as the others are to read them. */
    private StoredRows keepBase(StoredRows stored) {
        StoredRows rows = new TailView(table).keep().map(stored::through).orElse(stored);
        new LatestView(table).keep(rows, current(rows), events);
        return rows;
    }

    private boolean hasTails(StoredRows rows) {
        return !rows.target().name().equals(table.name());
    }

    private String current(StoredRows rows) {
        return table.keepsHistory() || rows instanceof AdoptedRows || hasTails(rows)
                ? rows.latest()
                : "SELECT t.* FROM " + rows.target().from();
    }

    private List<ViewQuery> wanted(StoredRows rows, Schema schema) {
        ViewSettings settings = table.export().views();
        String current = current(rows);
        List<ViewQuery> wanted = new ArrayList<>();
        for (FieldPath child : settings.children()) {
            ChildView.of(table, rows, schema, current, child, events).ifPresent(wanted::add);
        }
        if (settings.flat()) {
            wanted.add(RowViews.flat(rows.target(), current));
        }
        if (settings.history()) {
            wanted.add(RowViews.history(new Versions(rows), hasTails(rows)));
        }
        return wanted;
    }

    private void define(List<ViewQuery> wanted, StoredRows rows, List<Column> before) {
        for (ViewQuery query : wanted) {
            attempt(
                    "The view " + name(query) + " is missing or out of date",
                    () -> change(query, rows, before).ifPresent(Runnable::run));
        }
    }

    /** What brings the view up to date, if that is needed and allowed. */
    private Optional<Runnable> change(ViewQuery query, StoredRows rows, List<Column> before) {
        TableName name = name(query);
        Optional<TableInfo> existing = warehouse.describe(name);
        if (existing.isPresent() && !isOurs(existing.get())) {
            events.warn(TableCode.FOREIGN_VIEW.warning(
                    name + " exists, and is no view that Tidemark made of " + table.name()
                            + ", so it is left as it is. Drop or rename it to get the view that you asked for."));
            return Optional.empty();
        }
        String old = existing.map(TableInfo::description).orElse("");
        OutputNames names = OutputNames.of(query.outputs(), old, before);
        String sql = query.sql(warehouse.dialect(), names.names());
        String collisions = names.collisions();
        // With the columns, because warehouses remember the fields of a view's records.
        String description = query.about() + " " + collisions + mark()
                + Words.digest(sql + rows.target().columns(), 8) + ").";
        if (description.equals(old)) {
            return Optional.empty();
        }
        if (!collisions.isEmpty()) {
            events.warn(ViewCode.VIEW_COLUMNS_COLLIDE.warning("Columns of " + name + " would have the same name, so "
                    + collisions.replaceFirst("; $", ". ") + "To choose the names, use fields.rename."));
        }
        return Optional.of(() -> warehouse.defineView(name, sql, description));
    }

    private void dropAllBut(List<ViewQuery> wanted) {
        try {
            madeBut(wanted.stream().map(this::name).collect(toSet())).forEach(warehouse::drop);
        } catch (TidemarkException e) {
            // Whoever asks for no views needs no permission to list them.
            if (!e.is(CommonCode.PERMISSION_DENIED) || !table.export().views().equals(ViewSettings.NONE)) {
                throw e;
            }
        }
    }

    private List<TableName> madeBut(Set<TableName> known) {
        String name = table.name().table();
        return warehouse.views(table.name().sibling(ViewNames.of(name, ""))).stream()
                .filter(view -> !known.contains(view)
                        && !view.table().equals(table.layout().viewName(name)))
                .filter(view -> warehouse.describe(view).filter(this::isOurs).isPresent())
                .toList();
    }

    private TableName name(ViewQuery query) {
        return table.name().sibling(ViewNames.of(table.name().table(), query.suffix()));
    }

    private boolean isOurs(TableInfo view) {
        return view.view() && view.description().contains(mark());
    }

    /** It names the table, since the views of {@code orders} and of {@code orders_old} start alike. */
    private String mark() {
        return "Kept by Tidemark for " + table.name().table() + " (";
    }

    private void attempt(String outcome, Runnable step) {
        try {
            step.run();
        } catch (TidemarkException e) {
            if (e.kind() == TidemarkException.Kind.STOPPED) {
                throw e;
            }
            events.warn(ViewCode.VIEW_NOT_KEPT.warning(outcome + ". " + e.problem() + " " + e.remedy()));
        }
    }
}
