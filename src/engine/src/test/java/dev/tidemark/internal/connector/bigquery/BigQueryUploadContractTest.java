package dev.tidemark.internal.connector.bigquery;

import dev.tidemark.internal.connector.local.LocalStore;
import dev.tidemark.internal.spi.store.Store;

/** Loads by upload from a folder. */
class BigQueryUploadContractTest extends BigQueryContractTest {
    @Override
    protected Store openStore() {
        return new LocalStore(folder.resolve("staged"));
    }
}
