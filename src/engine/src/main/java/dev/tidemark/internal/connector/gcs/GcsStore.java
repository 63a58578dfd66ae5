package dev.tidemark.internal.connector.gcs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.cloud.storage.BucketInfo;
import com.google.cloud.storage.Storage.BlobListOption;
import com.google.common.net.PercentEscaper;
import dev.tidemark.api.CheckReport.Finding;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.GoogleLogin;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.spi.store.StoreCode;
import dev.tidemark.internal.spi.store.StoreRole;
import dev.tidemark.internal.support.CheckSteps;
import dev.tidemark.internal.support.Retries;
import dev.tidemark.internal.support.Words;
import java.io.InputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Objects under a prefix in a Cloud Storage bucket. */
public final class GcsStore implements Store {
    private static final List<String> ON_OBJECTS =
            List.of("storage.objects.create", "storage.objects.get", "storage.objects.list", "storage.objects.delete");

    private final StoreRole role;
    private final Bucket bucket;
    private final String prefix;

    /** @param project suggested as the home of a missing bucket; the bucket may be in any */
    public GcsStore(
            Export.Staging.Bucket staging,
            GoogleLogin login,
            String project,
            @Nullable URI endpoint,
            Secrets secrets,
            Retries retries) {
        this.role = StoreRole.STAGING;
        this.bucket = new Bucket(staging.bucket(), role.setting(), login, project, endpoint, secrets, retries);
        this.prefix = staging.prefix();
    }

    public GcsStore(Unload.Gcs place, String project, Secrets secrets, Retries retries) {
        this.role = StoreRole.TARGET;
        this.bucket =
                new Bucket(place.bucket(), role.setting(), place.login(), project, place.endpoint(), secrets, retries);
        this.prefix = place.prefix();
    }

    @Override
    public Upload create(String name) {
        return new GcsUpload(bucket, prefix + name);
    }

    @Override
    public void put(String name, String content) {
        bucket.replace(prefix + name, content.getBytes(UTF_8));
    }

    @Override
    public String putIfAbsent(String name, String content) {
        return bucket.create(prefix + name, content.getBytes(UTF_8))
                .map(made -> content)
                .or(() -> get(name))
                .orElseThrow(() -> Download.gone(bucket, prefix + name));
    }

    @Override
    public Optional<String> get(String name) {
        return bucket.read(prefix + name).map(bytes -> new String(bytes, UTF_8));
    }

    @Override
    public InputStream open(String name) {
        return new Download(
                bucket, bucket.describe(prefix + name).orElseThrow(() -> Download.gone(bucket, prefix + name)));
    }

    @Override
    public List<String> list(String folder) {
        return bucket.list(BlobListOption.prefix(prefix + folder)).stream()
                .map(name -> name.substring(prefix.length()))
                .toList();
    }

    @Override
    public List<String> listTop(String start) {
        return bucket.list(BlobListOption.prefix(prefix + start), BlobListOption.currentDirectory()).stream()
                .filter(name -> !name.endsWith("/"))
                .map(name -> name.substring(prefix.length()))
                .toList();
    }

    @Override
    public void delete(List<String> names) {
        names.forEach(name -> bucket.delete(prefix + name));
    }

    /** An unfinished upload makes no object here, and costs nothing. */
    @Override
    public void abandon(String start) {}

    @Override
    public URI locate(String name) {
        return URI.create(bucket.address(new PercentEscaper("/-_.", false).escape(prefix + name)));
    }

    @Override
    public Optional<String> location() {
        return bucket.metadata().map(BucketInfo::getLocation);
    }

    @Override
    public List<Finding> check() {
        String subject = role.subject("bucket");
        return CheckSteps.all(subject, () -> {
            List<Finding> findings = new ArrayList<>(bucket.lacking(subject, permissions()));
            if (findings.isEmpty()) {
                findings.add(
                        Finding.ok(subject, bucket.address(prefix) + " can be written, read, listed and cleaned."));
            }
            if (role == StoreRole.STAGING) {
                softDelete(subject).ifPresent(findings::add);
            }
            return findings;
        });
    }

    @Override
    public void close() {}

    /** BigQuery asks for the bucket itself when it loads from it. */
    private List<String> permissions() {
        return role == StoreRole.STAGING
                ? Stream.concat(Stream.of("storage.buckets.get"), ON_OBJECTS.stream())
                        .toList()
                : ON_OBJECTS;
    }

    /** No request can delete an object for good, and the bucket's settings are its owner's, so all that is left is to say it. */
    private Optional<Finding> softDelete(String subject) {
        return bucket.metadata()
                .map(BucketInfo::getSoftDeletePolicy)
                .map(BucketInfo.SoftDeletePolicy::getRetentionDuration)
                .filter(time -> !time.isZero())
                .map(
                        time -> Finding.warning(
                                StoreCode.SOFT_DELETE,
                                subject,
                                "gs://" + bucket.name() + " keeps deleted files for "
                                        + Words.count(time.toDays(), "day")
                                        + ", so each run's staged rows stay stored, and are billed, for that long.",
                                "Turn off soft delete in the bucket's protection settings, if it holds nothing else that needs it."));
    }
}
