package dev.tidemark.internal.connector.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.api.CheckReport.Finding;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.spi.result.Folder;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.spi.store.StoreCode;
import dev.tidemark.internal.support.Retries;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import software.amazon.awssdk.services.s3.model.MultipartUpload;

/** An unload's files under a prefix in an S3 bucket. */
public final class S3Folder implements Folder {
    private final Unload.S3 place;
    private final S3Bucket bucket;

    public S3Folder(Unload.S3 place, Secrets secrets, Retries retries) {
        this.place = place;
        this.bucket = new S3Bucket(place, secrets, retries);
    }

    @Override
    public Store.Upload create(String name) {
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
    public Optional<String> get(String name) {
        return bucket.sendUnless(
                        Set.of("NoSuchKey"),
                        s3 -> s3.getObjectAsBytes(
                                get -> get.bucket(bucket.name()).key(key(name))))
                .map(reply -> new String(reply.asByteArrayUnsafe(), UTF_8));
    }

    @Override
    public List<String> list(String prefix) {
        return bucket.send(s3 -> s3
                .listObjectsV2Paginator(
                        list -> list.bucket(bucket.name()).prefix(key(prefix)).delimiter("/"))
                .contents()
                .stream()
                .map(object -> object.key().substring(place.prefix().length()))
                .filter(name -> !name.isEmpty() && !name.endsWith("/"))
                .toList());
    }

    /** One at a time, since the request for many needs a checksum on which the stores do not agree. */
    @Override
    public void delete(String name) {
        bucket.sendUnless(
                Set.of("NoSuchKey"),
                s3 -> s3.deleteObject(delete -> delete.bucket(bucket.name()).key(key(name))));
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
    public List<Finding> check(Optional<String> location) {
        list("_");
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

    @Override
    public void close() {
        bucket.close();
    }

    /** Empty if they may not be listed. */
    private Optional<List<MultipartUpload>> unfinished(String prefix) {
        return bucket.sendUnless(
                Set.of("AccessDenied", "NotImplemented"),
                s3 -> s3
                        .listMultipartUploadsPaginator(
                                list -> list.bucket(bucket.name()).prefix(key(prefix)))
                        .uploads()
                        .stream()
                        .filter(upload -> upload.key().startsWith(key(prefix)))
                        .toList());
    }

    private String key(String name) {
        return place.prefix() + name;
    }
}
