package dev.tidemark.internal.connector.gcs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.cloud.storage.Storage.BlobListOption;
import dev.tidemark.api.CheckReport.Finding;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.spi.result.Folder;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.spi.store.StoreCode;
import dev.tidemark.internal.support.Retries;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** An unload's files under a prefix in a Cloud Storage bucket. */
public final class GcsFolder implements Folder {
    private static final List<String> PERMISSIONS =
            List.of("storage.objects.create", "storage.objects.get", "storage.objects.list", "storage.objects.delete");

    private final Bucket bucket;
    private final String prefix;

    /** @param project suggested as the home of a missing bucket; the bucket may be in any */
    public GcsFolder(Unload.Gcs place, String project, Secrets secrets, Retries retries) {
        this.bucket = new Bucket(place.bucket(), "uri", place.login(), project, place.endpoint(), secrets, retries);
        this.prefix = place.prefix();
    }

    @Override
    public Store.Upload create(String name) {
        return new GcsUpload(bucket, prefix + name);
    }

    @Override
    public void put(String name, String content) {
        bucket.replace(prefix + name, content.getBytes(UTF_8));
    }

    @Override
    public Optional<String> get(String name) {
        return bucket.read(prefix + name).map(bytes -> new String(bytes, UTF_8));
    }

    @Override
    public List<String> list(String start) {
        return bucket.list(BlobListOption.prefix(prefix + start), BlobListOption.currentDirectory()).stream()
                .filter(name -> !name.endsWith("/"))
                .map(name -> name.substring(prefix.length()))
                .toList();
    }

    @Override
    public void delete(String name) {
        bucket.delete(prefix + name);
    }

    /** An unfinished upload makes no object here, and costs nothing. */
    @Override
    public void abandon(String start) {}

    @Override
    public List<Finding> check(Optional<String> location) {
        List<Finding> findings = new ArrayList<>(bucket.lacking(SUBJECT, PERMISSIONS));
        if (findings.isEmpty()) {
            findings.add(Finding.ok(SUBJECT, bucket.address(prefix) + " can be written, read, listed and cleaned."));
        }
        location.ifPresent(rows -> bucket.location()
                .filter(own -> !own.equalsIgnoreCase(rows))
                .ifPresent(own -> findings.add(Finding.warning(
                        StoreCode.LOCATION_MISMATCH,
                        "Locations",
                        "The data is in " + rows + " and the bucket in " + own
                                + ", so it leaves its location and Google may charge for the transfer.",
                        "Use a bucket in " + rows + "."))));
        return findings;
    }

    @Override
    public void close() {}
}
