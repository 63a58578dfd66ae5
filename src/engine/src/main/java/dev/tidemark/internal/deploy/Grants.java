package dev.tidemark.internal.deploy;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.GoogleProject;
import dev.tidemark.internal.settings.Grant;
import dev.tidemark.internal.settings.Job;
import dev.tidemark.internal.settings.Unload;
import java.util.ArrayList;
import java.util.List;

/** The roles that a job's service account needs. */
final class Grants {
    private Grants() {}

    /** Refuses a job that needs something of this machine. */
    static List<Grant> neededBy(Job job) {
        List<Grant> grants = job instanceof Unload unload ? ofUnload(unload) : ofExport(job.asExport());
        return grants.stream().distinct().toList();
    }

    static GoogleProject projectOf(Export export) {
        return export.destination()
                .googleProject()
                .orElseThrow(() ->
                        local(export, "writes to " + export.destination().label(), "Give it a BigQuery destination."));
    }

    private static List<Grant> ofExport(Export export) {
        if (export.source().isFiles()) {
            throw local(export, "reads files", "Deploy an export of a database or a cluster.");
        }
        List<Grant> grants = new ArrayList<>(projectOf(export).grants());
        if (!(export.staging() instanceof Export.Staging.Bucket staging)) {
            throw local(export, "stages in a folder", "Add \"staging: gs://BUCKET/FOLDER\", so that a job can resume.");
        }
        grants.addAll(Grant.onBucket(staging.bucket()));
        grants.addAll(export.source().grants());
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
                Grant.onProject(source.server().parentProject(), "bigquery.jobUser"),
                Grant.onProject(source.server().parentProject(), "bigquery.readSessionUser")));
        boolean scratchIsSource = false;
        if (source.selection() instanceof Unload.Table table) {
            grants.add(Grant.onDataset(table.project(), table.dataset(), "bigquery.dataViewer"));
            scratchIsSource = scratch.project().equals(table.project())
                    && scratch.dataset().equals(table.dataset());
        }
        // Nobody expects an unload to be able to change the dataset that it reads.
        if (!scratchIsSource) {
            grants.add(Grant.onDataset(scratch.project(), scratch.dataset(), "bigquery.dataEditor"));
        }
        if (place instanceof Unload.Gcs gcs) {
            grants.addAll(Grant.onBucket(gcs.bucket()));
        }
        return grants;
    }

    private static TidemarkException local(Job job, String what, String remedy) {
        return DeployCode.NOT_DEPLOYABLE.needsFix(
                job.name() + " " + what + ", which a cloud job does not have.", remedy);
    }
}
