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

/** The records of a file as UTF-8 bytes, one at a time, whatever its compression and encoding. */
abstract sealed class Records implements Closeable permits Lines, ArrayItems {
    private static final int BLOCK = 1 << 16;
    private static final int GZIP = 0x1f8b;
    private static final int BIG_ENDIAN = 0xfeff;
    private static final int LITTLE_ENDIAN = 0xfffe;

    final InputStream in;
    final SourceFile file;
    byte[] buffer = new byte[BLOCK];

    /** Where in the stream the buffer begins. */
    long bufferOffset;

    int start;
    int end;
    int filled;

    Records(InputStream in, SourceFile file) {
        this.in = in;
        this.file = file;
    }

    static Records open(SourceFile file) throws IOException {
        InputStream raw = new BufferedInputStream(Files.newInputStream(file.path()));
        try {
            InputStream in = peek(raw) == GZIP ? new BufferedInputStream(new GZIPInputStream(raw, BLOCK)) : raw;
            int mark = peek(in);
            if (mark == BIG_ENDIAN || mark == LITTLE_ENDIAN) {
                in = new BufferedInputStream(ReaderInputStream.builder()
                        .setReader(new InputStreamReader(in, UTF_16.newDecoder()))
                        .setCharset(UTF_8)
                        .get());
            }
            return beginsWithArray(in) ? new ArrayItems(in, file) : new Lines(in, file, in.equals(raw));
        } catch (IOException e) {
            raw.close();
            throw e;
        }
    }

    /** Moves to the next record, from {@link #start} to {@link #end}. One past the size limit is cut off soon after it. */
    abstract boolean advance() throws IOException;

    /** Where the current record begins, as a {@link Place} has it. */
    abstract long offset();

    /** The line on which the current record begins. */
    abstract long line();

    /** Such as "a.jsonl, line 3". */
    abstract String place();

    /** Whether a character is white space or part of a byte order mark, which joined files have before each part. */
    static boolean isBlank(int character) {
        return switch (character & 0xff) {
            case ' ', '\t', '\r', '\n', 0xef, 0xbb, 0xbf -> true;
            default -> false;
        };
    }

    TidemarkException bad(String cause, String remedy) {
        return FileCode.BAD_RECORD.needsFix(place() + ": " + cause, remedy);
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    /** Reads on, and drops what lies before {@link #start}. Returns false at the end of the file. */
    boolean fill() throws IOException {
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

    private static boolean beginsWithArray(InputStream in) throws IOException {
        in.mark(BLOCK);
        int first = in.read();
        for (int read = 1; read < BLOCK && isBlank(first); read++) {
            first = in.read();
        }
        in.reset();
        return first == '[';
    }

    private static int peek(InputStream in) throws IOException {
        in.mark(2);
        int first = in.read();
        int second = in.read();
        in.reset();
        return first << 8 | second;
    }
}
