package dev.tidemark.internal.connector.bigquery;

import static dev.tidemark.internal.spi.warehouse.Dialect.BIGQUERY;

import com.google.api.services.bigquery.model.Table;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.WarehouseCode;
import java.util.Objects;
import java.util.Optional;

/**
 * Moves a table aside. A renamed table keeps its creation time, so a dataset's default expiration can delete it at once.
 * In such a dataset it is copied, which is free, and dropped only when the copy is whole and cannot expire.
 */
final class Backups {
    private final Datasets datasets;
    private final Tables tables;
    private final Queries queries;

    Backups(Datasets datasets, Tables tables, Queries queries) {
        this.datasets = datasets;
        this.tables = tables;
        this.queries = queries;
    }

    void keepAs(TableName name, String backupName) {
        TableName backup = name.sibling(backupName);
        Optional<Table> kept = tables.find(backup);
        // An older table beside its backup means that a copy was made and the drop was not.
        Optional<Table> table = tables.find(name)
                .filter(found ->
                        kept.isEmpty() || found.getCreationTime() < kept.get().getCreationTime());
        if (table.isEmpty()) {
            tables.retain(backup);
        } else if (kept.isEmpty() && !datasets.expiresAnything(datasets.target())) {
            tables.retain(name);
            queries.execute(BIGQUERY.rename(name, backupName));
        } else {
            copy(name, backup);
            tables.drop(name);
        }
    }

    private void copy(TableName name, TableName backup) {
        queries.execute("CREATE OR REPLACE TABLE " + BIGQUERY.table(backup) + " COPY " + BIGQUERY.table(name));
        tables.retain(backup);
        Table original = tables.find(name).orElseThrow(() -> Tables.gone(name));
        Table copy = tables.find(backup).orElseThrow(() -> Tables.gone(backup));
        if (original.getStreamingBuffer() != null) {
            throw WriteChecks.streamedInto(name + " is being streamed into, and a backup would miss its newest rows.");
        } else if (!Objects.equals(original.getNumRows(), copy.getNumRows())) {
            throw WarehouseCode.CONCURRENT_CHANGE.unavailable(
                    name + " changed while it was copied to " + backup + ", so it was left in place.",
                    "Stop whatever else writes to it, and run the export again.",
                    null);
        }
        if (!TableInfos.partitionsExpire(original)) {
            tables.retainPartitions(backup);
        }
    }
}
