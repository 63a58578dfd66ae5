package dev.tidemark.internal.connector.bigquery;

import static java.util.Objects.requireNonNullElse;

import com.google.api.services.bigquery.Bigquery;
import com.google.api.services.bigquery.model.Clustering;
import com.google.api.services.bigquery.model.Table;
import com.google.api.services.bigquery.model.TableFieldSchema;
import com.google.api.services.bigquery.model.TableReference;
import com.google.api.services.bigquery.model.TableSchema;
import com.google.api.services.bigquery.model.TimePartitioning;
import com.google.api.services.bigquery.model.ViewDefinition;
import com.google.cloud.bigquery.TableId;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.TableOptions;
import dev.tidemark.internal.support.Retries;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads and changes the definitions of tables and views, by calls that are free and need no job. */
final class Tables {
    private static final String INGESTION_TIME = "_PARTITIONTIME";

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
        return retries.call(() -> get(name)).map(Tables::info);
    }

    com.google.cloud.bigquery.Table require(TableName name) {
        return api.send(bigquery -> bigquery.getTable(id(name)))
                .orElseThrow(() -> TidemarkException.needsFix(
                        "The table " + name + " does not exist.", "Check the names of project, dataset and table."));
    }

    void create(TableName name, List<Column> columns, TableOptions layout) {
        Table table = table(name, columns);
        Destination.Partitioning partition = layout.partition();
        if (partition != null) {
            table.setTimePartitioning(new TimePartitioning()
                    .setType(partition.by())
                    .setField(partition.column().equals(INGESTION_TIME) ? null : partition.column()));
        }
        if (!layout.cluster().isEmpty()) {
            table.setClustering(new Clustering().setFields(layout.cluster()));
        }
        retries.run(() -> insert(name, table));
    }

    void createExpiring(TableName name, List<Column> columns, Instant expiry) {
        retries.run(() -> insert(name, table(name, columns).setExpirationTime(expiry.toEpochMilli())));
    }

    void addColumns(TableName name, List<Column> columns) {
        retries.run(() -> {
            Table table = get(name)
                    .orElseThrow(() -> TidemarkException.unavailable(
                            "The table " + name + " is gone.", "Run the export again.", null));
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
                return;
            }
            Table old = existing.or(() -> get(name))
                    .orElseThrow(
                            () -> TidemarkException.transientFault("Someone else is replacing " + name + ".", null));
            if (!"VIEW".equals(old.getType())) {
                throw TidemarkException.needsFix(name + " exists, and is not a view.", "Rename it.");
            }
            patch(name, old, view);
        });
    }

    void drop(TableName name) {
        api.send(bigquery -> bigquery.delete(id(name)));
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

    private static List<TableFieldSchema> fields(Table table) {
        return Optional.ofNullable(table.getSchema())
                .map(TableSchema::getFields)
                .orElse(List.of());
    }

    private static TableInfo info(Table table) {
        boolean view = table.getView() != null || table.getMaterializedView() != null;
        String partition = partitionColumn(table);
        boolean filtered = Boolean.TRUE.equals(table.getRequirePartitionFilter())
                || (table.getTimePartitioning() != null
                        && Boolean.TRUE.equals(table.getTimePartitioning().getRequirePartitionFilter()));
        List<String> layout = new ArrayList<>();
        if (partition != null && !partition.equals(INGESTION_TIME)) {
            layout.add(partition);
        }
        if (table.getClustering() != null) {
            layout.addAll(requireNonNullElse(table.getClustering().getFields(), List.of()));
        }
        // A table that an old script streams into can have all its rows in the buffer.
        BigInteger buffered = table.getStreamingBuffer() == null
                ? null
                : table.getStreamingBuffer().getEstimatedRows();
        return new TableInfo(
                view,
                requireNonNullElse(table.getDescription(), ""),
                view ? List.of() : Schemas.columns(fields(table)),
                filtered ? partition : null,
                layout,
                orZero(table.getNumRows()) + orZero(buffered),
                orZero(table.getNumBytes()));
    }

    private static @Nullable String partitionColumn(Table table) {
        if (table.getTimePartitioning() != null) {
            return requireNonNullElse(table.getTimePartitioning().getField(), INGESTION_TIME);
        }
        return table.getRangePartitioning() == null
                ? null
                : table.getRangePartitioning().getField();
    }

    private static long orZero(@Nullable Number number) {
        return number == null ? 0 : number.longValue();
    }
}
