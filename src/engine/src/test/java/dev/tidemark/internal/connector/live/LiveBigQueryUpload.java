package dev.tidemark.internal.connector.live;

import dev.tidemark.internal.connector.local.LocalStore;
import dev.tidemark.internal.spi.store.Store;

class LiveBigQueryUpload extends LiveBigQuery {
    @Override
    protected Store openStore() {
        return new LocalStore(folder.resolve("staged"));
    }
}
