package dev.tidemark.internal.connector.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterators;
import com.google.common.net.PercentEscaper;
import dev.tidemark.api.CheckReport.Finding;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.spi.store.StoreCode;
import dev.tidemark.internal.spi.store.StoreRole;
import dev.tidemark.internal.support.CheckSteps;
import dev.tidemark.internal.support.Retries;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.MultipartUpload;

/** Objects under a prefix in an S3 bucket. */
public final class S3Store implements Store {
    private static final String SUBJECT = StoreRole.TARGET_SUBJECT;
    private static final int RANGE_BYTES = 4 << 20;

    private final Unload.S3 place;
    private final S3Bucket bucket;

    public S3Store(Unload.S3 place, Secrets secrets, Retries retries) {
        this.place = place;
        this.bucket = new S3Bucket(place, secrets, retries);
    }

    @Override
    public Upload create(String name) {
        return new S3Upload(bucket, key(name));
    }

    @Override
    public void put(String name, String content) {
        byte[] bytes = content.getBytes(UTF_8);
        try (S3Upload upload = new S3Upload(bucket, key(name))) {
            upload.write(bytes, 0, bytes.length);
            upload.commit();
        }
    }

    @Override
    public String putIfAbsent(String name, String content) {
        return bucket.sendUnless(
                        Set.of("PreconditionFailed"),
                        s3 -> s3.putObject(
                                put -> put.bucket(bucket.name()).key(key(name)).ifNoneMatch("*"),
                                RequestBody.fromString(content, UTF_8)))
                .map(made -> content)
                .or(() -> get(name))
                .orElseThrow(() -> gone(name));
    }

    @Override
    public Optional<String> get(String name) {
        return bucket.sendUnless(
                        Set.of("NoSuchKey"),
                        s3 -> s3.getObjectAsBytes(
                                get -> get.bucket(bucket.name()).key(key(name))))
                .map(reply -> new String(reply.asByteArrayUnsafe(), UTF_8));
    }

    /** Range by range, so that a fault repeats one range and no connection waits for a slow reader. */
    @Override
    public InputStream open(String name) {
        long size = bucket.size(key(name)).orElseThrow(() -> gone(name));
        return new SequenceInputStream(
                Iterators.asEnumeration(LongStream.iterate(0, from -> from < size, from -> from + RANGE_BYTES)
                        .mapToObj(from -> range(name, from))
                        .iterator()));
    }

    @Override
    public List<String> list(String prefix) {
        return names(prefix, null);
    }

    @Override
    public List<String> listTop(String start) {
        return names(start, "/");
    }

    /** One at a time, since the request for many needs a checksum on which the stores do not agree. */
    @Override
    public void delete(List<String> names) {
        for (String name : names) {
            bucket.sendUnless(
                    Set.of("NoSuchKey"),
                    s3 -> s3.deleteObject(delete -> delete.bucket(bucket.name()).key(key(name))));
        }
    }

    @Override
    public void abandon(String prefix) {
        for (MultipartUpload upload : unfinished(prefix).orElse(List.of())) {
            bucket.sendUnless(
                    Set.of("NoSuchUpload"),
                    s3 -> s3.abortMultipartUpload(abort ->
                            abort.bucket(bucket.name()).key(upload.key()).uploadId(upload.uploadId())));
        }
    }

    @Override
    public URI locate(String name) {
        return URI.create("s3://" + bucket.name() + "/" + new PercentEscaper("/-_.", false).escape(key(name)));
    }

    @Override
    public Optional<String> location() {
        return Optional.empty();
    }

    @Override
    public List<Finding> check() {
        return CheckSteps.all(SUBJECT, this::listings);
    }

    @Override
    public void close() {
        bucket.close();
    }

    private List<Finding> listings() {
        listTop("_");
        Finding listed = Finding.ok(
                SUBJECT,
                place.address() + " can be listed. Whether it can be written, S3 tells only when a run tries.");
        return unfinished("_").isPresent()
                ? List.of(listed)
                : List.of(
                        listed,
                        Finding.warning(
                                StoreCode.UNFINISHED_UPLOADS,
                                SUBJECT,
                                "Unfinished uploads cannot be listed, so those of a run that is killed would stay, and be billed.",
                                "Allow s3:ListBucketMultipartUploads on the bucket."));
    }

    /** Empty if they may not be listed. */
    private Optional<List<MultipartUpload>> unfinished(String prefix) {
        return bucket.sendUnless(
                Set.of("AccessDenied", "NotImplemented"),
                s3 -> s3
                        .listMultipartUploadsPaginator(
                                list -> list.bucket(bucket.name()).prefix(bucket.listable(key(prefix))))
                        .uploads()
                        .stream()
                        .filter(upload -> upload.key().startsWith(key(prefix)))
                        .toList());
    }

    private List<String> names(String start, @Nullable String delimiter) {
        return bucket.send(s3 -> s3
                .listObjectsV2Paginator(list -> list.bucket(bucket.name())
                        .prefix(bucket.listable(key(start)))
                        .delimiter(delimiter))
                .contents()
                .stream()
                .map(object -> object.key().substring(place.prefix().length()))
                .filter(name -> name.startsWith(start) && !name.isEmpty() && !name.endsWith("/"))
                .sorted()
                .toList());
    }

    private InputStream range(String name, long from) {
        return bucket.sendUnless(
                        Set.of("NoSuchKey"),
                        s3 -> s3.getObjectAsBytes(get -> get.bucket(bucket.name())
                                .key(key(name))
                                .range("bytes=" + from + "-" + (from + RANGE_BYTES - 1))))
                .orElseThrow(() -> gone(name))
                .asInputStream();
    }

    private TidemarkException gone(String name) {
        return CommonCode.NOT_FOUND.unavailable("The file " + place.address() + name + " is gone.", "Try again.", null);
    }

    private String key(String name) {
        return place.prefix() + name;
    }
}
