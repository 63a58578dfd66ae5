package dev.tidemark.internal.connector.bigquery;

import com.google.api.services.bigquery.model.Job;
import com.google.api.services.bigquery.model.JobConfiguration;
import com.google.api.services.bigquery.model.JobConfigurationLoad;
import com.google.api.services.bigquery.model.JobReference;
import com.google.cloud.bigquery.FormatOptions;
import com.google.cloud.bigquery.JobId;
import com.google.cloud.bigquery.JobInfo.CreateDisposition;
import com.google.cloud.bigquery.JobInfo.WriteDisposition;
import com.google.cloud.bigquery.LoadJobConfiguration;
import dev.tidemark.internal.spi.warehouse.TableName;
import java.net.URI;
import java.util.List;
import java.util.Map;

/** Defines load jobs. With no schema of its own a job takes the table's, and it never brings back a table that has expired. */
final class LoadJobs {
    private LoadJobs() {}

    static LoadJobConfiguration fromBucket(TableName table, List<URI> files, Map<String, String> labels) {
        // BigQuery takes an object's name as it is, not percent-encoded.
        List<String> uris = files.stream()
                .map(uri -> "gs://" + uri.getAuthority() + uri.getPath())
                .toList();
        return LoadJobConfiguration.newBuilder(Tables.id(table), uris)
                .setFormatOptions(FormatOptions.json())
                .setCreateDisposition(CreateDisposition.CREATE_NEVER)
                .setWriteDisposition(WriteDisposition.WRITE_APPEND)
                .setLabels(labels)
                .build();
    }

    /** The same job as the resource that opens an upload. */
    static Job byUpload(JobId id, TableName table, Map<String, String> labels) {
        JobConfigurationLoad load = new JobConfigurationLoad()
                .setDestinationTable(Tables.reference(table))
                .setSourceFormat(FormatOptions.json().getType())
                .setCreateDisposition(CreateDisposition.CREATE_NEVER.name())
                .setWriteDisposition(WriteDisposition.WRITE_APPEND.name());
        return new Job()
                .setJobReference(new JobReference()
                        .setProjectId(id.getProject())
                        .setLocation(id.getLocation())
                        .setJobId(id.getJob()))
                .setConfiguration(new JobConfiguration().setLoad(load).setLabels(labels));
    }
}
