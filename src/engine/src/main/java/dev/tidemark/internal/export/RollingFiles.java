package dev.tidemark.internal.export;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.support.Words;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes lines into the store, and starts a new file whenever one reaches the size limit. */
final class RollingFiles implements AutoCloseable {
    private static final int BUFFER = 1 << 16;

    private record Open(String name, Store.Upload upload, FastGzip gzip, OutputStream out) {}

    private final Store store;
    private final String prefix;
    private final int batch;
    private final long limit;
    private final List<StagedFile> files = new ArrayList<>();
    private @Nullable Open open;
    private long rows;
    private long bytes;

    /** @param kind starts the files' names, which are fresh, so that two readers of one batch never meet */
    RollingFiles(Session session, WorkFolder folder, String kind, int batch) {
        this.store = session.store();
        this.prefix = folder.name(String.format(
                Locale.ROOT,
                "%s-%05d-%s-",
                kind,
                batch,
                UUID.randomUUID().toString().substring(0, 13)));
        this.batch = batch;
        this.limit = session.export().batch().bytes();
    }

    void write(ByteArrayOutputStream line) {
        try {
            if (open != null && bytes + line.size() > limit) {
                commit();
            }
            if (open == null) {
                String name = prefix + files.size() + ".json.gz";
                Store.Upload upload = store.create(name);
                FastGzip gzip = new FastGzip(upload);
                open = new Open(name, upload, gzip, new BufferedOutputStream(gzip, BUFFER));
            }
            line.writeTo(open.out);
            rows++;
            bytes += line.size();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    List<StagedFile> finish() {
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
            open.gzip.release();
            open.upload.close();
            open = null;
        }
    }

    private void commit() throws IOException {
        if (open != null) {
            open.out.flush();
            open.gzip.finish();
            open.upload.commit();
            files.add(new StagedFile(open.name, batch, rows, bytes));
            close();
            rows = 0;
            bytes = 0;
        }
    }

    private static TidemarkException failure(IOException e) {
        return TidemarkException.unavailable(
                "A staged file could not be written: " + Words.sentence(e.getMessage()),
                "Run the export again to resume.",
                e);
    }

    private static final class FastGzip extends GZIPOutputStream {
        FastGzip(OutputStream out) throws IOException {
            super(out, BUFFER);
            def.setLevel(Deflater.BEST_SPEED);
        }

        void release() {
            def.end();
        }
    }
}
