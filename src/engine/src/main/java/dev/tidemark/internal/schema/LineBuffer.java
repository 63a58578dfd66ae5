package dev.tidemark.internal.schema;

import dev.tidemark.internal.document.DocumentMeter;
import java.io.ByteArrayOutputStream;

/** Holds one encoded row after another. */
final class LineBuffer extends ByteArrayOutputStream {
    /** A large buffer is given away with its content, or every reader would keep the largest that it ever needed. */
    LineBuffer take() {
        if (count <= DocumentMeter.LARGE) {
            return this;
        }
        LineBuffer taken = new LineBuffer();
        byte[] empty = taken.buf;
        taken.buf = buf;
        taken.count = count;
        buf = empty;
        count = 0;
        return taken;
    }
}
