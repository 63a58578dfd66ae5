package dev.tidemark.internal.document;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.tidemark.api.Code;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.support.Words;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the documents that are parsed from a stream within the heap. A value tree takes up to 40 times the bytes of its
 * JSON, so the process holds one large document at a time, and refuses one that would not fit before it is built.
 */
public final class DocumentMeter extends FilterInputStream {
    /** A document of up to this many bytes needs no meter. */
    public static final int LARGE = 1_100_000;

    /** Text is held as bytes, as characters, as a string and as a row, and a sample may hold another document. */
    private static final int HEAP_PER_BYTE = 15;

    /** A token takes up to 80 bytes in a tree, and here too there may be two documents. */
    private static final int HEAP_PER_TOKEN = 250;

    /** A parser reads this far ahead. */
    private static final int SLACK = 1 << 16;

    private static final Lock LARGE_DOCUMENT = new ReentrantLock(true);

    private enum DocumentCode implements Code {
        DOCUMENT_TOO_LARGE
    }

    private final long heap;
    private final Supplier<String> subject;
    private @Nullable JsonParser parser;
    private long bytes;
    private long tokensBefore;
    private boolean holdsLock;

    /** @param subject names the current document in a message, without its id, which an export may mask */
    public DocumentMeter(InputStream in, Supplier<String> subject) {
        super(in);
        this.heap = Runtime.getRuntime().maxMemory();
        this.subject = subject;
    }

    public JsonParser parser(JsonFactory factory) throws IOException {
        parser = factory.createParser(this).disable(JsonParser.Feature.AUTO_CLOSE_SOURCE);
        return parser;
    }

    /** Says that the previous document has been passed on, and that what follows is another. */
    public void nextDocument() {
        bytes = 0;
        tokensBefore = tokens();
        if (holdsLock) {
            holdsLock = false;
            LARGE_DOCUMENT.unlock();
        }
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        int count = super.read(buffer, offset, length);
        bytes += Math.max(0, count);
        if (bytes > LARGE) {
            admit();
        }
        return count;
    }

    @Override
    public void close() throws IOException {
        nextDocument();
        super.close();
    }

    private void admit() throws StreamConstraintsException {
        if (bytes > Document.SIZE_LIMIT + SLACK) {
            throw new StreamConstraintsException("The document is past the size limit");
        } else if (bytes > heap / HEAP_PER_BYTE + SLACK) {
            throw tooLarge(heap / HEAP_PER_BYTE / 1_000_000 + " MB");
        } else if (tokens() - tokensBefore > heap / HEAP_PER_TOKEN) {
            throw tooLarge(Words.count(heap / HEAP_PER_TOKEN / 100_000 * 100_000, "JSON token")
                    + " (names, values and brackets)");
        } else if (!holdsLock) {
            try {
                LARGE_DOCUMENT.lockInterruptibly();
                holdsLock = true;
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw TidemarkException.stopped();
            }
        }
    }

    private long tokens() {
        return parser == null ? 0 : parser.currentTokenCount();
    }

    private TidemarkException tooLarge(String limit) {
        return DocumentCode.DOCUMENT_TOO_LARGE.needsFix(
                subject.get() + " has more than " + limit + ", which is the limit for a Java heap of this size.",
                "Give Java more memory, as with TIDEMARK_JAVA_OPTS=-Xmx" + (1 + ((6 * heap) >> 30))
                        + "g, or make the document smaller.");
    }
}
