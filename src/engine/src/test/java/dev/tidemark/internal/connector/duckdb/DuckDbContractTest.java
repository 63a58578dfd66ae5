package dev.tidemark.internal.connector.duckdb;

import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.spi.warehouse.WarehouseContract;

class DuckDbContractTest extends WarehouseContract {
    @Override
    protected Warehouse open() {
        return new DuckDbWarehouse(
                new DuckDbSettings(folder.resolve("shop.duckdb"), "raw", "orders", Destination.Mode.APPEND), retries());
    }
}
