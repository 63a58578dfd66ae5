package dev.tidemark.internal.connector.live;

import dev.tidemark.internal.connector.s3.S3Store;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.spi.store.StoreContract;
import dev.tidemark.internal.support.Backoff;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** With the usual AWS credentials and region. A directory bucket is the kind that no local server stands in for. */
@EnabledIfSystemProperty(named = "live.s3", matches = ".+")
class LiveS3 extends StoreContract {
    private final String prefix = "tidemark_test_" + UUID.randomUUID() + "/";

    @Override
    protected Store open() {
        return new S3Store(
                new Unload.S3(System.getProperty("live.s3"), prefix, null, null, null, null),
                new Secrets(Map.of(), entry -> Optional.empty()),
                Backoff.STANDARD.retries((problem, attempt, delay) -> System.err.println(problem)));
    }

    @Override
    protected boolean guardsUploads() {
        return false;
    }

    @AfterEach
    void clean() {
        try (Store own = open()) {
            own.delete(own.list(""));
        }
    }
}
