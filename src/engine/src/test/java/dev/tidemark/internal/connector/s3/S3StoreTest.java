package dev.tidemark.internal.connector.s3;

import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.spi.store.StoreContract;
import dev.tidemark.internal.support.Retries;
import dev.tidemark.testkit.s3.S3Server;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

class S3StoreTest extends StoreContract {
    S3StoreTest() {
        S3Server.shared().reset();
    }

    @Override
    protected Store open() {
        return at(S3Server.shared().endpoint(), S3Server.BUCKET);
    }

    /** Not every store that imitates S3 takes a condition on an upload, and an unload's names hold its run's id. */
    @Override
    protected boolean guardsUploads() {
        return false;
    }

    static Store at(URI endpoint, String bucket) {
        Unload.AccessKey key =
                new Unload.AccessKey(new Secret(Secret.Origin.ENV, "ID"), new Secret(Secret.Origin.ENV, "KEY"));
        return new S3Store(
                new Unload.S3(bucket, "out/", endpoint, S3Server.REGION, null, key),
                new Secrets(Map.of("ID", S3Server.ACCESS_KEY, "KEY", S3Server.SECRET_KEY), entry -> Optional.empty()),
                new Retries(Duration.ofMillis(2), (problem, attempt, delay) -> {}));
    }
}
