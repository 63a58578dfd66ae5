package dev.tidemark.internal.connector.gcs;

import com.google.api.services.storage.model.StorageObject;
import com.google.cloud.storage.BlobInfo;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.tidemark.api.CommonCode;
import dev.tidemark.internal.connector.google.ResumableUpload;
import dev.tidemark.internal.spi.store.Store;
import java.util.Map;
import java.util.Optional;

/** Writes one object, create-only, and confirms by its checksum that what is stored is what was written. */
final class GcsUpload extends Store.Upload {
    private record Content(long size, String crc32c) {
        static Content of(BlobInfo blob) {
            return new Content(blob.getSize(), blob.getCrc32c());
        }
    }

    private final Bucket bucket;
    private final String object;
    private final ResumableUpload upload;
    private final Hasher checksum = Hashing.crc32c().newHasher();
    private long size;

    GcsUpload(Bucket bucket, String object) {
        this.bucket = bucket;
        this.object = object;
        this.upload = bucket.upload(object);
    }

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        upload.write(bytes, offset, length);
        checksum.putBytes(bytes, offset, length);
        size += length;
    }

    @Override
    public void commit() {
        String crc32c = Bucket.base64(checksum.hash());
        Optional<byte[]> small = upload.unsent();
        Optional<Content> made = small.isPresent()
                ? bucket.create(object, small.get()).map(Content::of)
                : upload.finish(Map.of("X-Goog-Hash", "crc32c=" + crc32c), StorageObject.class)
                        .map(reply -> new Content(reply.getSize().longValue(), reply.getCrc32c()));
        Optional<Content> stored = made.or(() -> bucket.describe(object).map(Content::of));
        if (stored.equals(Optional.of(new Content(size, crc32c)))) {
            return;
        } else if (made.isEmpty()) {
            throw CommonCode.ALREADY_EXISTS.unavailable(
                    "The file " + bucket.address(object) + " exists already.", "Run the export again.", null);
        }
        bucket.delete(object);
        throw CommonCode.SERVICE_ERROR.transientFailure(bucket.address(object) + " was damaged on its way.", null);
    }

    /** An unfinished session makes no object, costs nothing, and ends by itself after a week. */
    @Override
    public void close() {}
}
