package dev.tidemark.internal.export.stage;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.support.Words;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes lines into the store, and starts a new file whenever one reaches the size limit. */
public final class RollingFiles implements AutoCloseable {

    private record Open(String name, Store.Upload upload, StagingGzip gzip) {}

    private final Store store;
    private final String prefix;
    private final int batch;
    private final long limit;
    private final List<StagedFile> files = new ArrayList<>();
    private @Nullable Open open;
    private long rows;
    private long bytes;

    RollingFiles(Store store, String prefix, int batch, long limit) {
        this.store = store;
        this.prefix = prefix;
        this.batch = batch;
        this.limit = limit;
    }

    public void write(ByteArrayOutputStream line) {
        try {
            if (open != null && bytes + line.size() > limit) {
                commit();
            }
            if (open == null) {
                String name = prefix + files.size() + ".json.gz";
                Store.Upload upload = store.create(name);
                open = new Open(name, upload, new StagingGzip(upload));
            }
            line.writeTo(open.gzip);
            rows++;
            bytes += line.size();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    public List<StagedFile> finish() {
        try {
            commit();
            return List.copyOf(files);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Leaves nothing of a file that was not finished. */
    @Override
    public void close() {
        if (open != null) {
            open.upload.close();
            open = null;
        }
    }

    private void commit() throws IOException {
        if (open != null) {
            open.gzip.finish();
            open.upload.commit();
            files.add(new StagedFile(open.name, batch, rows, bytes));
            close();
            rows = 0;
            bytes = 0;
        }
    }

    private static TidemarkException failure(IOException e) {
        return CommonCode.FILE_ERROR.unavailable(
                "A staged file could not be written: " + Words.sentence(e.getMessage()),
                "Run the export again to resume.",
                e);
    }
}
