package dev.tidemark.internal.connector.bigquery;

import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.GoogleLogin;
import dev.tidemark.internal.settings.GoogleProject;
import dev.tidemark.internal.settings.Grant;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A table in BigQuery. */
public record BigQuerySettings(
        String project,
        String dataset,
        String table,
        Mode mode,
        @Nullable String location,
        String billingProject,
        String workProject,
        String workDataset,
        @Nullable Partitioning partition,
        @Nullable List<String> cluster,
        @Nullable Long maxBytesBilled,
        GoogleLogin login,
        @Nullable URI endpoint,
        @Nullable URI storageEndpoint)
        implements Destination {
    /** Rows for a local or private server must not be streamed to Google's public address. */
    boolean reachesWriteApi() {
        return storageEndpoint != null || (endpoint == null && !(login instanceof GoogleLogin.None));
    }

    @Override
    public String type() {
        return "bigquery";
    }

    @Override
    public Optional<GoogleProject> googleProject() {
        return Optional.of(new GoogleProject(
                billingProject,
                location,
                login,
                endpoint,
                List.of(
                        Grant.onProject(billingProject, "bigquery.jobUser"),
                        Grant.onDataset(project, dataset, "bigquery.dataEditor"),
                        Grant.onDataset(workProject, workDataset, "bigquery.dataEditor"))));
    }

    @Override
    public String identity() {
        return "bigquery " + project + "." + dataset + "." + table;
    }

    @Override
    public String label() {
        return "BigQuery " + dataset + "." + table;
    }

    @Override
    public boolean hasPartitions() {
        return true;
    }

    @Override
    public double pricePerByteBilled() {
        return BigQueryPrices.LIST.perByteBilled();
    }
}
