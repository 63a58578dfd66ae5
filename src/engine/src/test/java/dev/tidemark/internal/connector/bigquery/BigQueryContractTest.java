package dev.tidemark.internal.connector.bigquery;

import dev.tidemark.internal.connector.google.Local;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.spi.warehouse.WarehouseContract;
import dev.tidemark.testkit.google.GoogleServer;

/** Loads from a bucket, into a dataset that has to be made, in a region where every call must name the location. */
class BigQueryContractTest extends WarehouseContract {
    private final Local settings = new Local(GoogleServer.shared().endpoint());

    BigQueryContractTest() {
        GoogleServer.shared().reset();
        settings.dataset = "fresh";
        settings.workDataset = "fresh";
        settings.location = "europe-west3";
    }

    @Override
    protected Warehouse open() {
        return settings.warehouse();
    }

    @Override
    protected Store openStore() {
        return settings.store();
    }
}
