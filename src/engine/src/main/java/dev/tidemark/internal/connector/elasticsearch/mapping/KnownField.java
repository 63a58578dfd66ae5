package dev.tidemark.internal.connector.elasticsearch.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.internal.document.FieldName;
import dev.tidemark.internal.support.EightBytes;
import dev.tidemark.internal.support.Phrase;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A field that a {@link SourceScanner} has met. It finds the fields within it by the bytes of their names. */
final class KnownField {
    final FieldName name;
    final MappedField mapped;

    /** Numbers the object that it was last met in, which shows a name that repeats. */
    long metIn;

    /** What came first within it and what came after it, the last time. Most documents keep to that order. */
    @Nullable
    KnownField opener;

    @Nullable
    KnownField follower;

    /** The name with its quotes and its colon. */
    final Phrase label;

    private final byte[] spelling;
    private final long head;
    private final long tail;
    private @Nullable KnownField[] table = new KnownField[1];
    private int size;
    private @Nullable KnownField collision;

    KnownField(String name, MappedField mapped) {
        this.name = FieldName.of(name);
        this.mapped = mapped;
        this.label = new Phrase('"' + name + "\":");
        this.spelling = name.getBytes(UTF_8);
        byte[] padded = Arrays.copyOf(spelling, spelling.length + Long.BYTES);
        this.head = head(padded, 0, spelling.length);
        this.tail = tail(padded, 0, spelling.length);
    }

    @Nullable
    KnownField find(byte[] bytes, int start, int end) {
        long first = head(bytes, start, end);
        long last = tail(bytes, start, end);
        KnownField field = table[slot(first, last)];
        while (field != null
                && !(field.head == first
                        && field.tail == last
                        && field.spelling.length == end - start
                        && (end - start <= 2 * Long.BYTES
                                || Arrays.equals(field.spelling, 0, end - start, bytes, start, end)))) {
            field = field.collision;
        }
        return field;
    }

    void add(KnownField inner) {
        if (++size * 4 > table.length) {
            @Nullable KnownField[] old = table;
            table = new KnownField[4 * old.length];
            for (KnownField chain : old) {
                for (KnownField field = chain; field != null; ) {
                    KnownField following = field.collision;
                    insert(field);
                    field = following;
                }
            }
        }
        insert(inner);
    }

    private void insert(KnownField inner) {
        int slot = slot(inner.head, inner.tail);
        inner.collision = table[slot];
        table[slot] = inner;
    }

    private int slot(long first, long last) {
        return (int) (((31 * first + last) * 0x9E3779B185EBCA87L) >>> 48) & (table.length - 1);
    }

    /** Up to eight bytes. */
    private static long head(byte[] bytes, int start, int end) {
        int half = Math.min(end - start, Long.BYTES) * Byte.SIZE / 2;
        return EightBytes.get(bytes, start) & ~(-1L << half << half);
    }

    private static long tail(byte[] bytes, int start, int end) {
        return head(bytes, Math.max(start, end - Long.BYTES), end);
    }
}
