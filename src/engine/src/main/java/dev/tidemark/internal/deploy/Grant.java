package dev.tidemark.internal.deploy;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.Job;
import dev.tidemark.internal.settings.SourceSettings;
import dev.tidemark.internal.settings.Unload;
import java.util.ArrayList;
import java.util.List;

/**
 * A role that the job's service account needs.
 *
 * @param scope project, dataset or bucket
 */
record Grant(String scope, String resource, String role) {
    /** Refuses a job that needs something of this machine. */
    static List<Grant> neededBy(Job job) {
        List<Grant> grants = job instanceof Unload unload ? ofUnload(unload) : ofExport(job.asExport());
        return grants.stream().distinct().toList();
    }

    private static List<Grant> ofExport(Export export) {
        if (export.source() instanceof SourceSettings.JsonLines) {
            throw local(export, "reads files", "Deploy an export of Firestore or Elasticsearch.");
        }
        if (!(export.destination() instanceof Destination.BigQuery table)) {
            throw local(export, "writes to a DuckDB file", "Give it a BigQuery destination.");
        }
        if (!(export.staging() instanceof Export.Staging.Bucket staging)) {
            throw local(export, "stages in a folder", "Add \"staging: gs://BUCKET/FOLDER\", so that a job can resume.");
        }
        List<Grant> grants = new ArrayList<>(List.of(
                onProject(table.billingProject(), "bigquery.jobUser"),
                onDataset(table.project(), table.dataset(), "bigquery.dataEditor"),
                onDataset(table.workProject(), table.workDataset(), "bigquery.dataEditor")));
        grants.addAll(onBucket(staging.bucket()));
        if (export.source() instanceof SourceSettings.Firestore firestore) {
            grants.add(onProject(firestore.server().project(), "datastore.viewer"));
        }
        return grants;
    }

    private static List<Grant> ofUnload(Unload unload) {
        Unload.Place place = unload.target().place();
        if (place instanceof Unload.Folder) {
            throw local(unload, "writes to a folder", "Give it an s3:// or gs:// address.");
        } else if (place instanceof Unload.S3 s3 && s3.key() == null) {
            throw local(unload, "takes its AWS credentials from a profile", "Give it accessKeyId and secretAccessKey.");
        }
        Unload.Source source = unload.source();
        Unload.Materialization scratch = source.materialization();
        List<Grant> grants = new ArrayList<>(List.of(
                onProject(source.server().parentProject(), "bigquery.jobUser"),
                onProject(source.server().parentProject(), "bigquery.readSessionUser")));
        boolean scratchIsSource = false;
        if (source.selection() instanceof Unload.Table table) {
            grants.add(onDataset(table.project(), table.dataset(), "bigquery.dataViewer"));
            scratchIsSource = scratch.project().equals(table.project())
                    && scratch.dataset().equals(table.dataset());
        }
        // Nobody expects an unload to be able to change the dataset that it reads.
        if (!scratchIsSource) {
            grants.add(onDataset(scratch.project(), scratch.dataset(), "bigquery.dataEditor"));
        }
        if (place instanceof Unload.Gcs gcs) {
            grants.addAll(onBucket(gcs.bucket()));
        }
        return grants;
    }

    private static Grant onProject(String project, String role) {
        return new Grant("project", project, "roles/" + role);
    }

    private static Grant onDataset(String project, String dataset, String role) {
        return new Grant("dataset", project + "." + dataset, "roles/" + role);
    }

    private static List<Grant> onBucket(String bucket) {
        return List.of(
                new Grant("bucket", bucket, "roles/storage.objectUser"),
                new Grant("bucket", bucket, "roles/storage.legacyBucketReader"));
    }

    private static TidemarkException local(Job job, String what, String remedy) {
        return TidemarkException.needsFix(job.name() + " " + what + ", which a cloud job does not have.", remedy);
    }
}
