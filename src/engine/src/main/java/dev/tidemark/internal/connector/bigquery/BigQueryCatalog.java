package dev.tidemark.internal.connector.bigquery;

import com.google.api.gax.paging.Page;
import com.google.cloud.bigquery.BigQuery;
import com.google.cloud.bigquery.BigQuery.DatasetListOption;
import com.google.cloud.bigquery.BigQuery.TableListOption;
import com.google.cloud.bigquery.DatasetId;
import com.google.cloud.bigquery.TableDefinition;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.spi.result.ResultCatalog;
import dev.tidemark.internal.spi.result.ResultField;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.support.Retries;
import dev.tidemark.internal.support.Workers;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** The datasets, tables and columns of a project, by calls that are free. */
public final class BigQueryCatalog implements ResultCatalog {
    private static final long PAGE = 1000;

    /** Each count is a call of its own. */
    private static final int MOST_COUNTED = 200;

    private static final int CALLS_AT_ONCE = 8;

    private final String project;
    private final Api api;
    private final Tables tables;

    public BigQueryCatalog(Unload.Server server, Secrets secrets, Retries retries) {
        this.project = server.project();
        this.api = new Api(server, secrets, retries);
        this.tables = new Tables(api, retries);
    }

    @Override
    public List<String> datasets() {
        return all(bigquery -> bigquery.listDatasets(project, DatasetListOption.pageSize(PAGE))).stream()
                .map(dataset -> dataset.getDatasetId().getDataset())
                .sorted()
                .toList();
    }

    @Override
    public List<Table> tables(String dataset) {
        Map<String, String> kinds = new TreeMap<>();
        for (var table :
                all(bigquery -> bigquery.listTables(DatasetId.of(project, dataset), TableListOption.pageSize(PAGE)))) {
            kinds.put(
                    table.getTableId().getTable(),
                    table.<TableDefinition>getDefinition().getType().name());
        }
        kinds.keySet().removeIf(name -> name.startsWith("_tidemark_"));
        return Workers.map("browser", CALLS_AT_ONCE, List.copyOf(kinds.entrySet()), table -> {
            boolean counted = kinds.size() <= MOST_COUNTED && table.getValue().equals("TABLE");
            return new Table(
                    table.getKey(),
                    table.getValue(),
                    counted ? rows(dataset, table.getKey()).orElse(null) : null);
        });
    }

    /** Empty if the table is gone, or may be listed but not read. */
    private Optional<Long> rows(String dataset, String table) {
        return api.send(bigquery -> bigquery.getTable(Tables.id(new TableName(project, dataset, table))), Api.FORBIDDEN)
                .map(found -> found.getNumRows())
                .map(BigInteger::longValue);
    }

    @Override
    public List<ResultField> columns(String dataset, String table) {
        return ResultSchemas.fields(ResultSchemas.of(tables.require(new TableName(project, dataset, table))));
    }

    private <T> List<T> all(Function<BigQuery, Page<T>> first) {
        List<T> all = new ArrayList<>();
        Optional<Page<T>> page = api.send(first);
        while (page.isPresent()) {
            Page<T> current = page.get();
            current.getValues().forEach(all::add);
            page = current.hasNextPage() ? api.send(bigquery -> current.getNextPage()) : Optional.empty();
        }
        return all;
    }
}
