package dev.tidemark.internal.connector.live;

import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.spi.warehouse.WarehouseContract;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;

class LiveBigQuery extends WarehouseContract {
    private final RealProject real = new RealProject(System.getProperties());

    @BeforeAll
    static void failOnceWithoutSettings() {
        RealProject.require(System.getProperties());
    }

    @Override
    protected Warehouse open() {
        return real.warehouse();
    }

    @Override
    protected Store openStore() {
        return real.store();
    }

    @AfterEach
    void clean() {
        real.removeDataset();
        real.removeObjects();
    }
}
