package dev.tidemark.internal.export.remove;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.tidemark.api.Artifact;
import dev.tidemark.api.Artifact.Kind;
import dev.tidemark.internal.export.stage.WorkArea;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.status.LogTable;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.state.Fingerprint;
import dev.tidemark.internal.table.tail.TailFolder;
import dev.tidemark.internal.table.tail.TailTables;
import dev.tidemark.internal.table.tail.TailView;
import dev.tidemark.internal.table.view.LatestView;
import dev.tidemark.internal.table.view.ViewKeeper;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What exists for an export in its warehouse and its store. Listing it needs neither the source nor a query. */
public final class Inventory {
    private record Entry(Artifact artifact, Runnable removal) {}

    private final ManagedTable table;
    private final Warehouse warehouse;
    private final WorkArea area;

    public Inventory(ManagedTable table, WorkArea area) {
        this.table = table;
        this.warehouse = table.warehouse();
        this.area = area;
    }

    public List<Artifact> list() {
        return entries().stream().map(Entry::artifact).toList();
    }

    /**
     * Removes those of the chosen that are still there and are Tidemark's. The table goes last, so that whatever a
     * failure leaves is still what a run or a second attempt expects.
     *
     * @return what it removed
     */
    public List<Artifact> remove(List<Artifact> chosen) {
        List<Entry> doomed = entries().stream()
                .filter(entry -> entry.artifact.removable() && chosen.stream().anyMatch(entry.artifact::isSameAs))
                .toList();
        List<Kind> kinds = Lists.transform(doomed, entry -> entry.artifact.kind());
        if (kinds.contains(Kind.STATE)
                && !kinds.contains(Kind.TABLE)
                && !new TailTables(table).existing().isEmpty()) {
            // The table stays, so it gets the changes that its views have shown.
            new TailFolder(table).foldChanges();
        }
        Lists.reverse(doomed).forEach(entry -> entry.removal.run());
        return doomed.stream().map(Entry::artifact).toList();
    }

    private List<Entry> entries() {
        List<Entry> entries = new ArrayList<>();
        table(Kind.TABLE, table.name()).ifPresent(entries::add);
        TailView tailView = new TailView(table);
        Streams.concat(
                        tailView.find().stream(),
                        new LatestView(table).find().stream(),
                        new ViewKeeper(table, Events.unheard()).made().stream())
                .forEach(view -> entries.add(dropping(view, new Artifact(Kind.VIEW, view.toString(), null, true))));
        table.backups().forEach(backup -> table(Kind.BACKUP, backup).ifPresent(entries::add));
        for (TableName tail : new TailTables(table).existing()) {
            table(Kind.STATE, tail)
                    .ifPresent(entry -> entries.add(new Entry(entry.artifact, () -> {
                        entry.removal.run();
                        tailView.keep();
                    })));
        }
        workTables().forEach(work -> table(Kind.STATE, work).ifPresent(entries::add));
        long files = area.size();
        if (files > 0) {
            entries.add(new Entry(new Artifact(Kind.STAGED, area.address(), files, true), area::discardAll));
        }
        return entries;
    }

    /** In a work dataset, those that are named after the table may be for another of the same name. */
    private List<TableName> workTables() {
        List<TableName> names = new ArrayList<>();
        if (ownsState()) {
            names.addAll(List.of(
                    table.state().name(),
                    LogTable.name(warehouse),
                    table.apartName(),
                    table.removals().name()));
        }
        names.addAll(warehouse.tables(table.migrationPrefix()));
        return names;
    }

    private boolean ownsState() {
        if (table.state().name().sibling(table.name().table()).equals(table.name())) {
            return true;
        }
        Fingerprint filledBy = table.state().read().export();
        return filledBy == null
                || filledBy.table().equals(table.export().destination().identity());
    }

    private Optional<Entry> table(Kind kind, TableName name) {
        return warehouse
                .describe(name)
                .filter(info -> !info.view())
                .map(info -> dropping(
                        name,
                        new Artifact(
                                kind,
                                name.toString(),
                                info.rows(),
                                kind == Kind.STATE || Authorship.isTidemarks(info))));
    }

    private Entry dropping(TableName name, Artifact artifact) {
        return new Entry(artifact, () -> warehouse.drop(name));
    }
}
