package dev.tidemark.workbench.discovery;

import dev.tidemark.internal.spi.result.ResultCatalog;
import dev.tidemark.internal.spi.source.Catalog;
import dev.tidemark.internal.spi.source.CursorAdviser;
import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.editing.NewExports;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What a connection, saved or not, offers for export or unloading. */
public final class Discovery {

    /**
     * @param name what an export takes as {@code collection} or {@code index}, wildcards included
     * @param kind such as collection, index, alias or data stream
     * @param documents null when it could not be counted
     */
    public record Entry(String name, String kind, @Nullable Long documents) {}

    /**
     * @param kind such as table or view
     * @param rows null for a view
     */
    public record Table(String name, String kind, @Nullable Long rows) {}

    public record Column(String name, String type, String mode) {}

    private final Services services;

    public Discovery(Services services) {
        this.services = services;
    }

    public List<Entry> list(Connection source) {
        return entries(services.withCatalog(source, Catalog::list));
    }

    /**
     * What an export of the whole source starts from, with one entry for each table: the top-level collections, or the
     * indices and data streams, with dated indices folded into a pattern such as {@code clicks-*}.
     */
    public List<Entry> whole(Connection source) {
        return entries(services.withCatalog(source, Catalog::whole));
    }

    /** The subcollections found under some of a collection's documents. */
    public List<Entry> children(Connection source, String entry) {
        return entries(services.withCatalog(source, catalog -> catalog.children(entry)));
    }

    public List<String> datasets(Connection bigQuery) {
        return services.withResults(bigQuery, ResultCatalog::datasets);
    }

    public List<Table> tables(Connection bigQuery, String dataset) {
        return services.withResults(bigQuery, catalog -> catalog.tables(dataset)).stream()
                .map(table -> new Table(
                        table.name(), table.kind().toLowerCase(Locale.ROOT).replace('_', ' '), table.rows()))
                .toList();
    }

    public List<Column> columns(Connection bigQuery, String dataset, String table) {
        return services.withResults(bigQuery, catalog -> catalog.columns(dataset, table)).stream()
                .map(column -> new Column(
                        column.name(), column.typeName(), column.mode().name()))
                .toList();
    }

    /** Judges by a sample of 100 documents. */
    public CursorAdvice suggestCursor(Connection source, String entry) {
        return services.withSource(source, entry, documents -> {
            CursorAdvice advice = CursorAdvice.of(CursorAdviser.suggest(documents));
            return documents.expiry().map(advice::expiring).orElse(advice);
        });
    }

    /**
     * Counts and samples what an export of this choice would read.
     *
     * @param suggesting whether the cursor is to be suggested, in place of the choice's own
     */
    public Glance glance(Connection source, NewExports.Choice choice, boolean suggesting) {
        return services.withSource(
                source, choice.entry(), choice.filter(), documents -> Glance.at(documents, choice, suggesting));
    }

    private static List<Entry> entries(List<Catalog.Entry> found) {
        return found.stream()
                .map(entry -> new Entry(entry.name(), entry.kind(), entry.documents()))
                .toList();
    }
}
