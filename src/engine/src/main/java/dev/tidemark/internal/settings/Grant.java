package dev.tidemark.internal.settings;

import java.util.List;

/**
 * A role in Google Cloud that a deployed job needs.
 *
 * @param scope project, dataset or bucket
 */
public record Grant(String scope, String resource, String role) {
    public static Grant onProject(String project, String role) {
        return new Grant("project", project, "roles/" + role);
    }

    public static Grant onDataset(String project, String dataset, String role) {
        return new Grant("dataset", project + "." + dataset, "roles/" + role);
    }

    public static List<Grant> onBucket(String bucket) {
        return List.of(
                new Grant("bucket", bucket, "roles/storage.objectUser"),
                new Grant("bucket", bucket, "roles/storage.legacyBucketReader"));
    }
}
