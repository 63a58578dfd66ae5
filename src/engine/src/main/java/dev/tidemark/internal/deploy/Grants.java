package dev.tidemark.internal.deploy;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.ExportSet;
import dev.tidemark.internal.settings.GoogleProject;
import dev.tidemark.internal.settings.Grant;
import dev.tidemark.internal.settings.Job;
import dev.tidemark.internal.settings.Unload;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The roles that a deployment's service account needs. */
final class Grants {
    private Grants() {}

    /** Refuses a job that needs something of this machine. */
    static List<Grant> neededBy(List<Job> jobs) {
        return jobs.stream()
                .flatMap(Grants::of)
                .filter(grant -> !isPerMember(grant))
                .distinct()
                .toList();
    }

    /** What {@link #neededBy} cannot know of one file. */
    static Optional<Warning> gap(List<Job> file) {
        String name = file.get(0).name();
        if (file.get(0) instanceof Unload unload && unload.source().selection() instanceof Unload.Query) {
            return Optional.of(DeployCode.GRANTS_INCOMPLETE.warning(
                    "Also grant roles/bigquery.dataViewer on each dataset that the query of " + name + " reads."));
        }
        return file.stream()
                .flatMap(Grants::of)
                .filter(Grants::isPerMember)
                .findFirst()
                .map(grant -> DeployCode.GRANTS_INCOMPLETE.warning("Also grant " + grant.role() + " on the "
                        + grant.scope() + " of each member of " + name + "."));
    }

    /** Cloud Run has no disk, and keeps files in memory. */
    static void requireBucket(Job job) {
        if (job instanceof Export export && !(export.staging() instanceof Export.Staging.Bucket)) {
            throw local(export, "stages in a folder", "Add \"staging: gs://BUCKET/FOLDER\", so that a job can resume.");
        }
    }

    private static Stream<Grant> of(Job job) {
        return (job instanceof Unload unload ? ofUnload(unload) : ofExport(job.asExport())).stream();
    }

    private static boolean isPerMember(Grant grant) {
        return grant.resource().contains(ExportSet.STAND_IN);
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
        if (export.staging() instanceof Export.Staging.Bucket staging) {
            grants.addAll(Grant.onBucket(staging.bucket()));
        }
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
                job.name() + " " + what + ", which a container does not have.", remedy);
    }
}
