package dev.tidemark.internal.unload;

import com.google.common.io.CountingOutputStream;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.support.FastGzip;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.commons.io.output.CloseShieldOutputStream;

/** The bytes of a CSV or JSON Lines file, compressed or not. Closing its stream ends the compression and no more. */
final class TextFile {
    private final CountingOutputStream stored;
    private final OutputStream stream;

    TextFile(Unload.Compression compression, OutputStream out) throws IOException {
        stored = new CountingOutputStream(CloseShieldOutputStream.wrap(out));
        stream = compression == Unload.Compression.GZIP ? new FastGzip(stored) : stored;
    }

    OutputStream stream() {
        return stream;
    }

    /** @param waiting text that a writer still holds */
    long size(int waiting) {
        return stored.getCount() + (stream instanceof FastGzip ? 0 : waiting);
    }
}
