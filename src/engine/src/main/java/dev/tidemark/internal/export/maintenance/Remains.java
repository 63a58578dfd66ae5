package dev.tidemark.internal.export.maintenance;

import dev.tidemark.api.Warning;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.table.migration.MigrationCode;

/** Says where removed values can outlast their removal. */
final class Remains {
    private Remains() {}

    static Warning of(Warehouse warehouse) {
        return MigrationCode.COPIES_REMAIN.warning(
                switch (warehouse.dialect()) {
                    case BIGQUERY ->
                        "BigQuery's time travel keeps removed values readable for 2 to 7 days, as the dataset is set, and its"
                                + " fail-safe storage holds them for 7 days more. Snapshots and copies that others made are not changed.";
                    case DUCKDB ->
                        "No query finds removed values, but their bytes can stay in the DuckDB file until it reuses the space."
                                + " Copies of the file are not changed.";
                });
    }
}
