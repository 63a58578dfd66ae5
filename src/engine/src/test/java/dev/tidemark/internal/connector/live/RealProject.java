package dev.tidemark.internal.connector.live;

import com.google.cloud.bigquery.BigQuery;
import com.google.cloud.bigquery.BigQuery.DatasetDeleteOption;
import com.google.cloud.bigquery.BigQueryOptions;
import com.google.cloud.bigquery.DatasetId;
import com.google.cloud.storage.BucketInfo;
import com.google.cloud.storage.StorageOptions;
import dev.tidemark.internal.connector.bigquery.BigQuerySettings;
import dev.tidemark.internal.connector.bigquery.BigQueryWarehouse;
import dev.tidemark.internal.connector.firestore.FirestoreSettings;
import dev.tidemark.internal.connector.firestore.FirestoreSource;
import dev.tidemark.internal.connector.gcs.GcsStore;
import dev.tidemark.internal.connector.google.GoogleAuth;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.GoogleLogin;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.support.Backoff;
import dev.tidemark.internal.support.Retries;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Stream;

/** A dataset and a folder of one test's own, in the project and the bucket that {@code mvn verify -Plive} is given. */
final class RealProject {
    private static final Secrets NO_SECRETS = new Secrets(Map.of(), entry -> Optional.empty());

    private final String name = "tidemark_test_" + UUID.randomUUID().toString().replace("-", "");
    private final Retries retries = Backoff.STANDARD.retries((problem, attempt, delay) -> System.err.println(problem));
    private final String project;
    private final String bucket;
    private final String location;
    private final GoogleLogin login;

    RealProject(Properties settings) {
        require(settings);
        project = settings.getProperty("live.project", "");
        bucket = settings.getProperty("live.bucket", "").replaceAll("^gs://|/$", "");
        location = settings.getProperty("live.location", "US");
        String key = settings.getProperty("live.credentials", "");
        login = key.isBlank()
                ? new GoogleLogin.ApplicationDefault()
                : new GoogleLogin.KeyFile(
                        Path.of(settings.getProperty("tidemark.root", "")).resolve(key));
    }

    static void require(Properties settings) {
        if (Stream.of("live.project", "live.bucket")
                .anyMatch(key -> settings.getProperty(key, "").isBlank())) {
            throw new IllegalArgumentException("The live tests need a Google Cloud project with billing, and a bucket."
                    + " Run: mvn verify -Plive -Dlive.project=PROJECT -Dlive.bucket=BUCKET");
        }
    }

    Warehouse warehouse() {
        BigQuerySettings destination = new BigQuerySettings(
                project,
                name,
                "orders",
                Destination.Mode.APPEND,
                location,
                project,
                project,
                name,
                null,
                null,
                null,
                login,
                null,
                null);
        return new BigQueryWarehouse(destination, "Live contract", NO_SECRETS, retries);
    }

    Store store() {
        return new GcsStore(new Export.Staging.Bucket(bucket, name + "/"), login, project, null, NO_SECRETS, retries);
    }

    Source firestore(String database, String collection) {
        return new FirestoreSource(
                new FirestoreSettings(
                        new FirestoreSettings.Server(project, database, login, null), collection, false, List.of()),
                NO_SECRETS,
                retries);
    }

    String location() {
        return location;
    }

    /** As an export file says it. */
    Map<String, Object> connection() {
        return login instanceof GoogleLogin.KeyFile key
                ? Map.of("credentials", key.path().toAbsolutePath().toString())
                : Map.of();
    }

    BucketInfo bucket() {
        return StorageOptions.http()
                .setProjectId(project)
                .setCredentials(GoogleAuth.credentials(login, NO_SECRETS))
                .build()
                .getService()
                .get(bucket);
    }

    BigQuery bigQuery() {
        return BigQueryOptions.newBuilder()
                .setProjectId(project)
                .setCredentials(GoogleAuth.credentials(login, NO_SECRETS))
                .build()
                .getService();
    }

    void removeDataset() {
        bigQuery().delete(DatasetId.of(project, name), DatasetDeleteOption.deleteContents());
    }

    void removeObjects() {
        try (Store store = store()) {
            store.delete(store.list(""));
        }
    }
}
