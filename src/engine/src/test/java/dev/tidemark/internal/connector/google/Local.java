package dev.tidemark.internal.connector.google;

import dev.tidemark.internal.connector.bigquery.BigQuerySettings;
import dev.tidemark.internal.connector.bigquery.BigQueryWarehouse;
import dev.tidemark.internal.connector.gcs.GcsStore;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.GoogleLogin;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.support.Retries;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** Settings for connectors that talk to a server on this machine. Tests change the fields, then open one. */
public final class Local {
    public final List<String> retried = new CopyOnWriteArrayList<>();

    public String project = "demo-tidemark";
    public String billingProject = project;
    public String workProject = project;
    public String dataset = "raw";
    public String workDataset = dataset;
    public String location;
    public URI storageEndpoint;
    public Long maxBytesBilled;
    public long uploadPartBytes = Long.MAX_VALUE;
    public String bucket = "staging";
    public String prefix = "tidemark/";
    public GoogleLogin login = new GoogleLogin.None();
    public Map<String, String> keychain = Map.of();

    private final URI endpoint;

    public Local(URI endpoint) {
        this.endpoint = Objects.requireNonNull(endpoint);
    }

    public Warehouse warehouse() {
        BigQuerySettings destination = new BigQuerySettings(
                project,
                dataset,
                "orders",
                Destination.Mode.APPEND,
                location,
                billingProject,
                workProject,
                workDataset,
                null,
                null,
                maxBytesBilled,
                login,
                endpoint,
                storageEndpoint);
        return new BigQueryWarehouse(
                destination, "Contract's Größe.🌊 " + "x".repeat(60), secrets(), retries(), uploadPartBytes);
    }

    public Store store() {
        return new GcsStore(new Export.Staging.Bucket(bucket, prefix), login, project, endpoint, secrets(), retries());
    }

    private Secrets secrets() {
        return new Secrets(Map.of(), entry -> Optional.ofNullable(keychain.get(entry)));
    }

    private Retries retries() {
        return new Retries(Duration.ofMillis(2), (problem, attempt, delay) -> retried.add(problem));
    }
}
