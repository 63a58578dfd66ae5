package dev.tidemark.internal.connector.s3;

import dev.tidemark.api.CommonCode;
import dev.tidemark.internal.spi.store.Store;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.utils.Md5Utils;

/** Writes one object, one part in memory at a time. A small one takes a single request. */
final class S3Upload extends Store.Upload {
    /** S3 takes 10,000 parts, which at this size is more than the largest {@code fileSize}. */
    private static final int PART_BYTES = 8 << 20;

    private static final String BINARY = "application/octet-stream";

    private final S3Bucket bucket;
    private final String key;
    private final List<CompletedPart> parts = new ArrayList<>();
    private byte[] buffer = new byte[0];
    private int buffered;
    private @Nullable String open;

    S3Upload(S3Bucket bucket, String key) {
        this.bucket = bucket;
        this.key = key;
    }

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        for (int done = 0; done < length; ) {
            if (buffered == PART_BYTES) {
                sendPart();
            }
            int taken = Math.min(length - done, PART_BYTES - buffered);
            if (buffered + taken > buffer.length) {
                buffer = Arrays.copyOf(buffer, Math.min(PART_BYTES, 2 * (buffered + taken)));
            }
            System.arraycopy(bytes, offset + done, buffer, buffered, taken);
            buffered += taken;
            done += taken;
        }
    }

    @Override
    public void commit() {
        if (open == null) {
            String md5 = md5();
            bucket.send(
                    s3 -> s3.putObject(put -> put.bucket(bucket.name()).key(key).contentMD5(md5), body()));
            return;
        }
        String upload = sendPart();
        boolean completed = bucket.sendUnless(
                        Set.of("NoSuchUpload"),
                        s3 -> s3.completeMultipartUpload(request -> request.bucket(bucket.name())
                                .key(key)
                                .uploadId(upload)
                                .multipartUpload(all -> all.parts(parts))))
                .isPresent();
        // After a lost reply, the upload is gone because it has become the object.
        if (!completed && bucket.size(key).isEmpty()) {
            throw CommonCode.SERVICE_ERROR.unavailable(
                    "The upload of " + key + " was aborted by someone else.", "Run the unload again.", null);
        }
        open = null;
    }

    /** S3 bills an unfinished upload for ever. What this attempt misses, {@link S3Store#abandon} finds. */
    @Override
    public void close() {
        String upload = open;
        open = null;
        if (upload != null) {
            bucket.attempt(s3 -> s3.abortMultipartUpload(
                    request -> request.bucket(bucket.name()).key(key).uploadId(upload)));
        }
    }

    /** Returns the upload's id. */
    private String sendPart() {
        String upload = open != null ? open : begin();
        open = upload;
        int number = parts.size() + 1;
        String md5 = md5();
        String tag = bucket.send(s3 -> s3.uploadPart(
                        part -> part.bucket(bucket.name())
                                .key(key)
                                .uploadId(upload)
                                .partNumber(number)
                                .contentMD5(md5),
                        body()))
                .eTag();
        parts.add(CompletedPart.builder().partNumber(number).eTag(tag).build());
        buffered = 0;
        return upload;
    }

    private String begin() {
        return bucket.send(s3 -> s3.createMultipartUpload(
                        request -> request.bucket(bucket.name()).key(key).contentType(BINARY)))
                .uploadId();
    }

    private RequestBody body() {
        return RequestBody.fromContentProvider(() -> new ByteArrayInputStream(buffer, 0, buffered), buffered, BINARY);
    }

    /** Null for a directory bucket, which refuses the header. There the client adds a checksum of its own. */
    private @Nullable String md5() {
        if (bucket.isDirectoryBucket()) {
            return null;
        }
        return Md5Utils.md5AsBase64(buffered == buffer.length ? buffer : Arrays.copyOf(buffer, buffered));
    }
}
