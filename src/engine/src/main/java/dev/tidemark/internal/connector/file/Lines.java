package dev.tidemark.internal.connector.file;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.Document;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/** The lines of a file as UTF-8 bytes, whatever its compression and encoding. */
final class Lines implements Closeable {
    private static final int BLOCK = 1 << 16;
    private static final int GZIP = 0x1f8b;
    private static final int BIG_ENDIAN = 0xfeff;
    private static final int LITTLE_ENDIAN = 0xfffe;

    private final InputStream in;
    private final boolean seekable;
    private byte[] buffer = new byte[BLOCK];
    private long bufferOffset;
    private int start;
    private int end;
    private int next;
    private int filled;

    private Lines(InputStream in, boolean seekable) {
        this.in = in;
        this.seekable = seekable;
    }

    static Lines open(SourceFile file) throws IOException {
        InputStream raw = new BufferedInputStream(Files.newInputStream(file.path()));
        try {
            InputStream in = peek(raw) == GZIP ? new BufferedInputStream(new GZIPInputStream(raw, BLOCK)) : raw;
            int mark = peek(in);
            if (mark == BIG_ENDIAN || mark == LITTLE_ENDIAN) {
                in = ReaderInputStream.builder()
                        .setReader(new InputStreamReader(in, UTF_16.newDecoder()))
                        .setCharset(UTF_8)
                        .get();
            }
            return new Lines(in, in.equals(raw));
        } catch (IOException e) {
            raw.close();
            throw e;
        }
    }

    /** Whether offsets are places in the file itself, so that reading can begin at any of them. */
    boolean isSeekable() {
        return seekable;
    }

    /** Before the first line is read, passes over every line that starts before the offset, which is above zero. */
    void skipTo(long offset) throws IOException {
        in.skipNBytes(offset - 1);
        bufferOffset = offset;
        for (int skipped = in.read(); skipped >= 0 && skipped != '\n'; skipped = in.read()) {
            bufferOffset++;
        }
    }

    /** Moves to the next line. One past the size limit is cut off soon after it. */
    boolean advance() throws IOException {
        start = next;
        int length = 0;
        do {
            for (int i = start + length; i < filled; i++) {
                if (buffer[i] == '\n') {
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

    byte[] buffer() {
        return buffer;
    }

    int start() {
        return start;
    }

    int end() {
        return end;
    }

    /** Where the current line begins. */
    long offset() {
        return bufferOffset + start;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private boolean fill() throws IOException {
        if (Thread.currentThread().isInterrupted()) {
            throw TidemarkException.stopped();
        }
        if (start > 0) {
            System.arraycopy(buffer, start, buffer, 0, filled - start);
            bufferOffset += start;
            filled -= start;
            start = 0;
        }
        if (filled == buffer.length) {
            buffer = Arrays.copyOf(buffer, Math.min(2 * filled, Document.SIZE_LIMIT + BLOCK));
        }
        int count = in.read(buffer, filled, Math.min(BLOCK, buffer.length - filled));
        filled += Math.max(0, count);
        return count >= 0;
    }

    private static int peek(InputStream in) throws IOException {
        in.mark(2);
        int first = in.read();
        int second = in.read();
        in.reset();
        return first << 8 | second;
    }
}
