package dev.tidemark.internal.connector.live;

import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.spi.warehouse.WriteStreamsContract;
import dev.tidemark.internal.support.Retries;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;

class LiveWriteStreams extends WriteStreamsContract {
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
    protected void pause() {
        Retries.pause(Duration.ofSeconds(10));
    }

    @AfterEach
    void clean() {
        real.removeDataset();
    }
}
