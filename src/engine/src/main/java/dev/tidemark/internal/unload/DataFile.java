package dev.tidemark.internal.unload;

import com.google.common.base.Throwables;
import com.google.common.hash.Hashing;
import com.google.common.hash.HashingOutputStream;
import com.google.common.io.CountingOutputStream;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.spi.result.ResultField;
import dev.tidemark.internal.spi.store.Store;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One file on its way into the folder. Closed before {@link #finish}, it leaves nothing. */
final class DataFile implements AutoCloseable {
    private static final int BUFFER_BYTES = 64 << 10;

    private final String name;
    private final Store.Upload upload;
    private final HashingOutputStream hashed;
    private final CountingOutputStream counted;
    private final RowWriter writer;
    private long rows;

    DataFile(Store folder, String name, Unload.Encoding encoding, List<ResultField> fields, long bufferBytes) {
        this.name = name;
        this.upload = folder.create(name);
        this.hashed = new HashingOutputStream(Hashing.sha256(), upload);
        this.counted = new CountingOutputStream(new BufferedOutputStream(hashed, BUFFER_BYTES));
        try {
            this.writer = RowWriter.open(encoding, fields, bufferBytes, counted);
        } catch (IOException | RuntimeException e) {
            upload.close();
            throw unwrapped(e);
        }
    }

    void write(@Nullable Object[] row) {
        try {
            writer.write(row);
            rows++;
        } catch (IOException | RuntimeException e) {
            throw unwrapped(e);
        }
    }

    long size() {
        return writer.size();
    }

    UnloadManifest.File finish() {
        try {
            writer.finish();
            counted.flush();
        } catch (IOException | RuntimeException e) {
            throw unwrapped(e);
        }
        upload.commit();
        return new UnloadManifest.File(
                name, rows, counted.getCount(), hashed.hash().toString());
    }

    @Override
    public void close() {
        upload.close();
    }

    /** The libraries wrap what the upload below them throws. */
    private static RuntimeException unwrapped(Exception failure) {
        return Throwables.getCausalChain(failure).stream()
                .filter(TidemarkException.class::isInstance)
                .map(RuntimeException.class::cast)
                .findFirst()
                .orElseGet(() -> new IllegalStateException("A row could not be encoded", failure));
    }
}
