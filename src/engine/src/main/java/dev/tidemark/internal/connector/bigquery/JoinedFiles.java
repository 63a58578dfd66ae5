package dev.tidemark.internal.connector.bigquery;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Remedy;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.support.FastGzip;
import dev.tidemark.internal.support.Words;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.zip.GZIPInputStream;

/**
 * Makes one file of a folder's staged files, since a job takes one upload. They are compressed anew, because BigQuery does
 * not promise to read past the first member of a gzip file.
 */
final class JoinedFiles {
    private static final int BUFFER_BYTES = 64 * 1024;

    private JoinedFiles() {}

    static void write(Store store, List<String> files, OutputStream upload) {
        try {
            if (files.size() == 1) {
                try (InputStream in = store.open(files.get(0))) {
                    in.transferTo(upload);
                }
            } else {
                try (OutputStream gzip = new FastGzip(upload)) {
                    unpack(store, files, gzip);
                }
            }
        } catch (IOException e) {
            throw CommonCode.STAGING_DAMAGED
                    .needsFix(
                            "A staged file is damaged: " + Words.sentence(e.getMessage()),
                            "Restart the export, which discards its staged work.",
                            e)
                    .offering(Remedy.RESTART);
        }
    }

    private static void unpack(Store store, List<String> files, OutputStream out) throws IOException {
        for (String file : files) {
            try (InputStream staged = store.open(file);
                    InputStream rows = new GZIPInputStream(staged, BUFFER_BYTES)) {
                rows.transferTo(out);
            }
        }
    }
}
