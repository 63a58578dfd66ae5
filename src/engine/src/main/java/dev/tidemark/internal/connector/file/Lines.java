package dev.tidemark.internal.connector.file;

import dev.tidemark.internal.document.Document;
import java.io.IOException;
import java.io.InputStream;

/** JSON Lines. A line ends with LF, CR or both. */
final class Lines extends Records {
    private final boolean seekable;
    private int next;
    private long line;
    private boolean afterReturn;

    Lines(InputStream in, SourceFile file, boolean seekable) {
        super(in, file);
        this.seekable = seekable;
    }

    /** Whether offsets are places in the file itself, so that reading can begin at any of them. */
    boolean isSeekable() {
        return seekable;
    }

    /** Before the first line is read, passes over every line that starts before the offset, which is above zero. */
    void skipTo(long offset, LineNumbers numbers) throws IOException {
        in.skipNBytes(offset - 1);
        bufferOffset = offset - 1;
        advance();
        line = numbers.breaksBefore(file, bufferOffset + next);
    }

    @Override
    boolean advance() throws IOException {
        line++;
        start = next;
        if (afterReturn && (start < filled || fill()) && buffer[start] == '\n') {
            start++;
        }
        int length = 0;
        do {
            for (int i = start + length; i < filled; i++) {
                if (buffer[i] == '\n' || buffer[i] == '\r') {
                    afterReturn = buffer[i] == '\r';
                    end = i;
                    next = i + 1;
                    return true;
                }
            }
            length = filled - start;
        } while (length <= Document.SIZE_LIMIT && fill());
        end = filled;
        next = filled;
        return length > 0;
    }

    @Override
    long offset() {
        return seekable ? bufferOffset + start : 0;
    }

    @Override
    long line() {
        return line;
    }

    @Override
    String place() {
        return file.name() + ", line " + line;
    }
}
