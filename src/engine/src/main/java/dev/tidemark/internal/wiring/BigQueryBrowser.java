package dev.tidemark.internal.wiring;

import dev.tidemark.internal.connector.bigquery.BigQueryCatalog;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.support.Retries;
import dev.tidemark.internal.support.Workers;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What there is to unload in a project. */
public final class BigQueryBrowser {
    /** Each count is a call of its own. */
    private static final int MOST_COUNTED = 200;

    private static final int CALLS_AT_ONCE = 8;

    /** @param rows null for a view, and in a dataset with very many tables */
    public record Table(String name, String kind, @Nullable Long rows) {}

    public record Column(String name, String type, String mode) {}

    private final BigQueryCatalog catalog;

    public BigQueryBrowser(Unload.Server server, Secrets secrets, Retries retries) {
        this.catalog = new BigQueryCatalog(server, secrets, retries);
    }

    public List<String> datasets() {
        return catalog.datasets();
    }

    public List<Table> tables(String dataset) {
        Map<String, String> kinds = catalog.tables(dataset);
        return Workers.map("browser", CALLS_AT_ONCE, List.copyOf(kinds.entrySet()), table -> {
            boolean counted = kinds.size() <= MOST_COUNTED && table.getValue().equals("TABLE");
            return new Table(
                    table.getKey(),
                    table.getValue(),
                    counted ? catalog.rows(dataset, table.getKey()).orElse(null) : null);
        });
    }

    public List<Column> columns(String dataset, String table) {
        return catalog.columns(dataset, table).stream()
                .map(field ->
                        new Column(field.name(), field.typeName(), field.mode().name()))
                .toList();
    }
}
