package dev.tidemark.internal.support;

import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/** Gzip at its fastest level, since compressing would otherwise take longer than reading and sending. */
public final class FastGzip extends GZIPOutputStream {
    private static final int BUFFER_BYTES = 64 << 10;

    public FastGzip(OutputStream out) throws IOException {
        super(out, BUFFER_BYTES);
        def.setLevel(Deflater.BEST_SPEED);
    }

    /** Frees its native memory, and neither finishes nor closes the stream below. */
    public void release() {
        def.end();
    }
}
