package dev.tidemark.internal.connector.bigquery;

import static java.util.Objects.requireNonNullElse;

import com.google.api.client.util.Data;
import com.google.api.services.bigquery.Bigquery;
import com.google.api.services.bigquery.model.Clustering;
import com.google.api.services.bigquery.model.Table;
import com.google.api.services.bigquery.model.TableFieldSchema;
import com.google.api.services.bigquery.model.TableList;
import com.google.api.services.bigquery.model.TableReference;
import com.google.api.services.bigquery.model.TableSchema;
import com.google.api.services.bigquery.model.TimePartitioning;
import com.google.api.services.bigquery.model.ViewDefinition;
import com.google.cloud.bigquery.TableId;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.TableOptions;
import dev.tidemark.internal.spi.warehouse.WarehouseCode;
import dev.tidemark.internal.support.Retries;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Reads and changes the definitions of tables and views, by calls that are free and need no job. */
final class Tables {
    private final Api api;
    private final Retries retries;

    Tables(Api api, Retries retries) {
        this.api = api;
        this.retries = retries;
    }

    static TableId id(TableName name) {
        return TableId.of(name.project(), name.dataset(), name.table());
    }

    static TableReference reference(TableName name) {
        return new TableReference()
                .setProjectId(name.project())
                .setDatasetId(name.dataset())
                .setTableId(name.table());
    }

    Optional<TableInfo> describe(TableName name) {
        return find(name).map(TableInfos::of);
    }

    /** @param type as the API spells it */
    List<TableName> list(TableName prefix, String type) {
        List<TableList.Tables> all = new ArrayList<>();
        String next = null;
        do {
            String token = next;
            TableList page = retries.call(() -> api.rest(
                            rest -> rest.tables()
                                    .list(prefix.project(), prefix.dataset())
                                    .setMaxResults(1000L)
                                    .setPageToken(token),
                            Api.MISSING))
                    .orElseGet(TableList::new);
            all.addAll(requireNonNullElse(page.getTables(), List.of()));
            next = page.getNextPageToken();
        } while (next != null);
        return all.stream()
                .filter(table -> type.equals(table.getType()))
                .map(table -> table.getTableReference().getTableId())
                .filter(name -> name.startsWith(prefix.table()))
                .sorted()
                .map(prefix::sibling)
                .toList();
    }

    Optional<Table> find(TableName name) {
        return retries.call(() -> get(name));
    }

    com.google.cloud.bigquery.Table require(TableName name) {
        return api.send(bigquery -> bigquery.getTable(id(name)))
                .orElseThrow(() -> CommonCode.NOT_FOUND.needsFix(
                        "The table " + name + " does not exist.", "Check the names of project, dataset and table."));
    }

    void create(TableName name, List<Column> columns, TableOptions layout) {
        Table table = table(name, columns);
        Destination.Partitioning partition = layout.partition();
        if (partition != null) {
            table.setTimePartitioning(new TimePartitioning()
                    .setType(partition.by())
                    .setField(partition.column().equals(TableInfos.INGESTION_TIME) ? null : partition.column()));
        }
        if (!layout.cluster().isEmpty()) {
            table.setClustering(new Clustering().setFields(layout.cluster()));
        }
        create(name, table, false);
    }

    void create(TableName name, Table table, boolean partitionsExpire) {
        retries.run(() -> {
            // Also when it exists, since an earlier attempt may have got this far. One with rows is not that new.
            insert(name, table);
            get(name)
                    .filter(made -> TableInfos.of(made).rows() == 0)
                    .ifPresent(made -> removeExpiration(name, made, !partitionsExpire));
        });
    }

    void createExpiring(TableName name, List<Column> columns, Instant expiry) {
        retries.run(() -> insert(name, table(name, columns).setExpirationTime(expiry.toEpochMilli())));
    }

    void addColumns(TableName name, List<Column> columns) {
        retries.run(() -> {
            Table table = get(name).orElseThrow(() -> gone(name));
            List<TableFieldSchema> union = Schemas.union(fields(table), columns);
            if (!union.equals(fields(table))) {
                TableSchema schema = requireNonNullElse(table.getSchema(), new TableSchema());
                patch(name, table, new Table().setSchema(schema.clone().setFields(union)));
            }
        });
    }

    void defineView(TableName name, String sql, String description) {
        Table view = new Table()
                .setTableReference(reference(name))
                .setView(new ViewDefinition().setQuery(sql).setUseLegacySql(false))
                .setDescription(description);
        retries.run(() -> {
            Optional<Table> existing = get(name);
            if (existing.isEmpty() && insert(name, view)) {
                retain(name);
                return;
            }
            Table old = existing.or(() -> get(name))
                    .orElseThrow(() -> WarehouseCode.CONCURRENT_CHANGE.transientFailure(
                            "Someone else is replacing " + name + ".", null));
            if (!"VIEW".equals(old.getType())) {
                throw CommonCode.ALREADY_EXISTS.needsFix(name + " exists, and is not a view.", "Rename it.");
            }
            patch(name, old, view);
        });
    }

    void describeAs(TableName name, String description) {
        Table changes = new Table().setDescription(description.isEmpty() ? Data.NULL_STRING : description);
        Optional<Table> patched = retries.call(() -> api.rest(
                rest -> rest.tables().patch(name.project(), name.dataset(), name.table(), changes), Api.MISSING));
        if (patched.isEmpty()) {
            throw gone(name);
        }
    }

    /** @return false if there is no such table */
    boolean amendDescription(TableName name, UnaryOperator<String> change) {
        return retries.call(() -> {
            Optional<Table> found = get(name);
            found.ifPresent(table -> patch(
                    name,
                    table,
                    new Table().setDescription(change.apply(requireNonNullElse(table.getDescription(), "")))));
            return found.isPresent();
        });
    }

    void retain(TableName name) {
        retain(name, table -> true);
    }

    void retain(TableName name, Predicate<Table> condition) {
        retries.run(() -> get(name).filter(condition).ifPresent(table -> removeExpiration(name, table, false)));
    }

    void retainPartitions(TableName name) {
        retries.run(() -> get(name).ifPresent(table -> removeExpiration(name, table, true)));
    }

    void drop(TableName name) {
        api.send(bigquery -> bigquery.delete(id(name)));
    }

    static TidemarkException gone(TableName name) {
        return CommonCode.NOT_FOUND.unavailable("The table " + name + " is gone.", "Run the export again.", null);
    }

    private void removeExpiration(TableName name, Table table, boolean ofPartitionsToo) {
        Table changes = new Table();
        if (table.getExpirationTime() != null) {
            changes.setExpirationTime(Data.NULL_LONG);
        }
        if (ofPartitionsToo && TableInfos.partitionsExpire(table)) {
            changes.setTimePartitioning(table.getTimePartitioning().clone().setExpirationMs(Data.NULL_LONG));
        }
        if (!changes.isEmpty()) {
            patch(name, table, changes);
        }
    }

    private Optional<Table> get(TableName name) {
        return api.rest(rest -> rest.tables().get(name.project(), name.dataset(), name.table()), Api.MISSING);
    }

    private boolean insert(TableName name, Table table) {
        return api.rest(rest -> rest.tables().insert(name.project(), name.dataset(), table), Api.EXISTS)
                .isPresent();
    }

    /** Fails with a transient fault if the table has changed since it was read. */
    private void patch(TableName name, Table read, Table changes) {
        api.rest(rest -> {
            Bigquery.Tables.Patch patch = rest.tables().patch(name.project(), name.dataset(), name.table(), changes);
            patch.getRequestHeaders().setIfMatch(read.getEtag());
            return patch;
        });
    }

    private static Table table(TableName name, List<Column> columns) {
        return new Table()
                .setTableReference(reference(name))
                .setSchema(columns.isEmpty() ? null : new TableSchema().setFields(Schemas.fields(columns)));
    }

    static List<TableFieldSchema> fields(Table table) {
        return Optional.ofNullable(table.getSchema())
                .map(TableSchema::getFields)
                .orElse(List.of());
    }
}
