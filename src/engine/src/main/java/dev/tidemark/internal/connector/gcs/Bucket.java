package dev.tidemark.internal.connector.gcs;

import com.google.api.client.http.GenericUrl;
import com.google.api.gax.paging.Page;
import com.google.cloud.ExceptionHandler;
import com.google.cloud.ReadChannel;
import com.google.cloud.storage.Blob;
import com.google.cloud.storage.BlobId;
import com.google.cloud.storage.BlobInfo;
import com.google.cloud.storage.BucketInfo;
import com.google.cloud.storage.Storage;
import com.google.cloud.storage.Storage.BlobField;
import com.google.cloud.storage.Storage.BlobListOption;
import com.google.cloud.storage.Storage.BlobTargetOption;
import com.google.cloud.storage.StorageOptions;
import com.google.cloud.storage.StorageRetryStrategy;
import com.google.common.base.Suppliers;
import com.google.common.collect.ObjectArrays;
import com.google.common.hash.HashCode;
import com.google.common.primitives.Ints;
import dev.tidemark.api.CheckReport.Finding;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.connector.google.GoogleHttp;
import dev.tidemark.internal.connector.google.Refusal;
import dev.tidemark.internal.connector.google.ResumableUpload;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.GoogleLogin;
import dev.tidemark.internal.support.Retries;
import dev.tidemark.internal.support.Words;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The calls to one bucket. Objects go by their full names here. */
final class Bucket {
    static final int MISSING = 404;
    private static final String GRANT =
            "Grant roles/storage.objectUser and roles/storage.legacyBucketReader on the bucket.";

    private static final int FORBIDDEN = 403;
    private static final int EXISTS = 412;
    private static final String BINARY = "application/octet-stream";

    /** The client's reader would otherwise reconnect without pause or bound, whatever the retry settings say. */
    private static final class NoRetries implements StorageRetryStrategy {
        @Override
        public ExceptionHandler getIdempotentHandler() {
            return ExceptionHandler.newBuilder().abortOn(Exception.class).build();
        }

        @Override
        public ExceptionHandler getNonidempotentHandler() {
            return getIdempotentHandler();
        }
    }

    private final String name;
    private final String setting;
    private final String project;
    private final Retries retries;
    private final GoogleHttp http;
    private final Supplier<Storage> client;

    /** @param setting the one that names the bucket, for messages */
    Bucket(
            String name,
            String setting,
            GoogleLogin login,
            String project,
            @Nullable URI endpoint,
            Secrets secrets,
            Retries retries) {
        this.name = name;
        this.setting = setting;
        this.project = project;
        this.retries = retries;
        this.http = new GoogleHttp("Cloud Storage", endpoint, login, secrets, this::explain);
        this.client = Suppliers.memoize(() -> {
            StorageOptions.Builder options = StorageOptions.http().setStorageRetryStrategy(new NoRetries());
            http.configure(options, project);
            return options.build().getService();
        });
    }

    String name() {
        return name;
    }

    /** Returns nothing if the client returns null, or the reply has one of the tolerated statuses. */
    <T> Optional<T> send(Function<Storage, T> request, int... tolerated) {
        return retries.call(() -> http.call(() -> request.apply(client.get()), tolerated));
    }

    Optional<Blob> describe(String object) {
        return send(storage -> storage.get(BlobId.of(name, object)));
    }

    /** All of a small object. */
    Optional<byte[]> read(String object) {
        return send(storage -> storage.readAllBytes(BlobId.of(name, object)), MISSING);
    }

    /** Part of this generation of the object; nothing if that is gone. */
    Optional<byte[]> read(BlobId object, long from, int length) {
        return retries.call(() -> http.call(() -> range(object, from, length), MISSING));
    }

    /** Returns nothing if the object exists, which after a lost reply may be this call's own doing. */
    Optional<Blob> create(String object, byte[] content) {
        BlobInfo info = BlobInfo.newBuilder(name, object).setContentType(BINARY).build();
        return send(
                storage -> storage.create(
                        info, content, BlobTargetOption.doesNotExist(), BlobTargetOption.disableGzipContent()),
                EXISTS);
    }

    void replace(String object, byte[] content) {
        BlobInfo info = BlobInfo.newBuilder(name, object).setContentType(BINARY).build();
        send(storage -> storage.create(info, content, BlobTargetOption.disableGzipContent()));
    }

    List<String> list(BlobListOption... options) {
        List<String> names = new ArrayList<>();
        BlobListOption[] onlyNames = ObjectArrays.concat(options, BlobListOption.fields(BlobField.NAME));
        Optional<Page<Blob>> page = send(storage -> storage.list(name, onlyNames));
        while (page.isPresent()) {
            Page<Blob> current = page.get();
            current.getValues().forEach(blob -> names.add(blob.getName()));
            page = current.hasNextPage() ? send(storage -> current.getNextPage()) : Optional.empty();
        }
        return names;
    }

    /** Empty if the bucket's metadata may not be read. */
    Optional<BucketInfo> metadata() {
        return send(storage -> storage.get(name), FORBIDDEN);
    }

    /** A finding for each of the permissions that is not granted. */
    List<Finding> lacking(String subject, List<String> permissions) {
        List<Boolean> granted =
                send(storage -> storage.testIamPermissions(name, permissions)).orElseThrow();
        return permissions.stream()
                .filter(permission -> !granted.get(permissions.indexOf(permission)))
                .map(permission -> Finding.failed(
                        CommonCode.PERMISSION_DENIED,
                        subject,
                        "The permission " + permission + " is missing on gs://" + name + ".",
                        GRANT))
                .toList();
    }

    ResumableUpload upload(String object) {
        String host = client.get().getOptions().getHost();
        GenericUrl start = new GenericUrl(host.replaceFirst("/?$", "/upload/storage/v1/b/") + name + "/o");
        return new ResumableUpload(
                http,
                retries,
                start.set("ifGenerationMatch", 0),
                Map.of("name", object, "contentType", BINARY),
                EXISTS);
    }

    void delete(String object) {
        send(storage -> storage.delete(BlobId.of(name, object)));
    }

    String address(String object) {
        return "gs://" + name + "/" + object;
    }

    /** A checksum as Cloud Storage writes it. */
    static String base64(HashCode crc32c) {
        return Base64.getEncoder().encodeToString(Ints.toByteArray(crc32c.asInt()));
    }

    private byte[] range(BlobId object, long from, int length) throws IOException {
        try (ReadChannel reader = client.get().reader(object).limit(from + length)) {
            reader.seek(from);
            reader.setChunkSize(0);
            byte[] bytes = Channels.newInputStream(reader).readNBytes(length);
            if (bytes.length < length) {
                throw new IOException("The download was cut short");
            }
            return bytes;
        }
    }

    private TidemarkException explain(Refusal refusal) {
        String said = "Cloud Storage says: " + Words.sentence(refusal.message());
        if (refusal.hasTransientStatus()
                || refusal.reason().matches("(userR|r)ateLimitExceeded")
                || (refusal.status() == 400 && refusal.message().contains("CRC32C"))) {
            return CommonCode.SERVICE_ERROR.transientFailure(said, null);
        } else if (refusal.reason().equals("forbidden") || refusal.message().contains("storage.objects.")) {
            return CommonCode.PERMISSION_DENIED.needsFix(said, GRANT);
        } else if (refusal.reason().isEmpty()) {
            return CommonCode.REQUEST_REFUSED.needsFix(
                    said, "Check endpoint, and any proxy on the way to Cloud Storage.");
        } else if (refusal.status() == MISSING) {
            return CommonCode.NOT_FOUND.needsFix(
                    "The bucket gs://" + name + " does not exist.",
                    "Create it in the dataset's location, for example in project " + project + ", or correct " + setting
                            + ".");
        } else if (refusal.reason().equals("quotaExceeded")) {
            return CommonCode.QUOTA_EXCEEDED.unavailable(said, "Run the export again later.", null);
        }
        return CommonCode.REQUEST_REFUSED.needsFix(said, "Check the settings of the bucket gs://" + name + ".");
    }
}
