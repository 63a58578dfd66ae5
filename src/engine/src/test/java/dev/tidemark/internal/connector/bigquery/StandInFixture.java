package dev.tidemark.internal.connector.bigquery;

import dev.tidemark.internal.connector.google.Local;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.spi.warehouse.WarehouseFixture;
import dev.tidemark.testkit.google.GoogleServer;
import dev.tidemark.testkit.google.LoggedJob;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/** The dataset {@code raw} and the bucket {@code staging} of the stand-in, as they are at its start. */
abstract class StandInFixture extends WarehouseFixture {
    final GoogleServer server = GoogleServer.shared();
    final Local settings = new Local(server.endpoint());

    StandInFixture() {
        server.reset();
    }

    @Override
    protected Warehouse open() {
        return settings.warehouse();
    }

    @Override
    protected Store openStore() {
        return settings.store();
    }

    @AfterEach
    void resetServer() {
        server.reset();
    }

    /** Takes up changed settings. */
    void reopen() {
        warehouse = open();
        target = warehouse.target();
        staging = warehouse.work(staging.table());
    }

    List<LoggedJob> jobs(LoggedJob.Type type) {
        return server.jobs().stream().filter(job -> job.type() == type).toList();
    }
}
