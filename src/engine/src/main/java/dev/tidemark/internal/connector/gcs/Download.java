package dev.tidemark.internal.connector.gcs;

import com.google.cloud.storage.BlobInfo;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Remedy;
import dev.tidemark.api.TidemarkException;
import java.io.ByteArrayInputStream;
import java.io.InputStream;

/** Reads an object range by range, so that a fault repeats one range and no connection waits for a slow reader. */
final class Download extends InputStream {
    private static final int RANGE_BYTES = 4 << 20;

    private final Bucket bucket;
    private final BlobInfo object;
    private final Hasher checksum = Hashing.crc32c().newHasher();
    private ByteArrayInputStream range = new ByteArrayInputStream(new byte[0]);
    private long fetched;

    Download(Bucket bucket, BlobInfo object) {
        this.bucket = bucket;
        this.object = object;
    }

    static TidemarkException gone(Bucket bucket, String object) {
        return CommonCode.STAGING_DAMAGED
                .unavailable(
                        "The staged file " + bucket.address(object) + " is gone.",
                        "Restart the export, which discards its staged work.",
                        null)
                .offering(Remedy.RESTART);
    }

    @Override
    public int read() {
        return filled().read();
    }

    @Override
    public int read(byte[] into, int offset, int length) {
        return length == 0 ? 0 : filled().read(into, offset, length);
    }

    private ByteArrayInputStream filled() {
        long left = object.getSize() - fetched;
        if (range.available() == 0 && left > 0) {
            byte[] bytes = bucket.read(object.getBlobId(), fetched, (int) Math.min(RANGE_BYTES, left))
                    .orElseThrow(() -> gone(bucket, object.getName()));
            checksum.putBytes(bytes);
            if (bytes.length == left && !Bucket.base64(checksum.hash()).equals(object.getCrc32c())) {
                throw CommonCode.SERVICE_ERROR.transientFailure(
                        bucket.address(object.getName()) + " was damaged on its way.", null);
            }
            fetched += bytes.length;
            range = new ByteArrayInputStream(bytes);
        }
        return range;
    }
}
