package dev.tidemark.internal.connector.gcs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.cloud.storage.Storage.BlobListOption;
import com.google.common.net.PercentEscaper;
import dev.tidemark.api.CheckReport.Finding;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.GoogleLogin;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.support.CheckSteps;
import dev.tidemark.internal.support.Retries;
import java.io.InputStream;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Objects under a prefix in a Cloud Storage bucket. */
public final class GcsStore implements Store {
    private static final String SUBJECT = "Staging bucket";

    /** BigQuery asks for the first when it loads from the bucket. */
    private static final List<String> PERMISSIONS = List.of(
            "storage.buckets.get",
            "storage.objects.create",
            "storage.objects.get",
            "storage.objects.list",
            "storage.objects.delete");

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
        this.bucket = new Bucket(staging.bucket(), "staging", login, project, endpoint, secrets, retries);
        this.prefix = staging.prefix();
    }

    @Override
    public Upload create(String name) {
        return new GcsUpload(bucket, prefix + name);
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
    public void delete(List<String> names) {
        names.forEach(name -> bucket.delete(prefix + name));
    }

    @Override
    public URI locate(String name) {
        return URI.create(bucket.address(new PercentEscaper("/-_.", false).escape(prefix + name)));
    }

    @Override
    public Optional<String> location() {
        return bucket.location();
    }

    @Override
    public List<Finding> check() {
        return CheckSteps.all(SUBJECT, () -> {
            List<Finding> missing = bucket.lacking(SUBJECT, PERMISSIONS);
            return missing.isEmpty()
                    ? List.of(
                            Finding.ok(SUBJECT, bucket.address(prefix) + " can be written, read, listed and cleaned."))
                    : missing;
        });
    }

    @Override
    public void close() {}
}
