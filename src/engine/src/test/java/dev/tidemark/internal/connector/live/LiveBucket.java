package dev.tidemark.internal.connector.live;

import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.spi.store.StoreContract;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;

class LiveBucket extends StoreContract {
    private final RealProject real = new RealProject(System.getProperties());

    @BeforeAll
    static void failOnceWithoutSettings() {
        RealProject.require(System.getProperties());
    }

    @Override
    protected Store open() {
        return real.store();
    }

    @AfterEach
    void clean() {
        real.removeObjects();
    }
}
