package dev.tidemark.internal.schema;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.NumberOutput;
import dev.tidemark.internal.document.DocumentMeter;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.support.EightBytes;
import dev.tidemark.internal.support.Phrase;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;

/**
 * Holds one encoded row after another, and puts in the commas. It writes what needs no escapes itself, since a generator's
 * bookkeeping takes longer than that, and leaves all else to {@link JsonValues#write}.
 */
final class JsonLine extends ByteArrayOutputStream {
    private static final int LONGEST_INTEGER = 20;

    private final JsonGenerator generator;

    JsonLine() {
        try {
            generator = JsonValues.FACTORY.createGenerator(this).setRootValueSeparator(null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A name with its quotes and its colon, for {@link #copy}. */
    static Phrase name(String name) {
        return new Phrase(JsonValues.json(new Value.Text(name)) + ":");
    }

    /** An opening bracket or brace. */
    void open(char bracket) {
        separate(1);
        buf[count++] = (byte) bracket;
    }

    /** What takes no comma before it. */
    void append(char character) {
        reserve(1);
        buf[count++] = (byte) character;
    }

    /** A name or a value that is JSON already. */
    void copy(Phrase json) {
        separate(json.length() + Phrase.SHORT);
        json.copyTo(buf, count);
        count += json.length();
    }

    /** Most values are short, and then it is quicker to copy too much than to mind their length. */
    void copy(byte[] json, int start, int length) {
        separate(length + Phrase.SHORT);
        if (length <= Phrase.SHORT && start <= json.length - Phrase.SHORT) {
            EightBytes.set(buf, count, EightBytes.get(json, start));
            EightBytes.set(buf, count + Long.BYTES, EightBytes.get(json, start + Long.BYTES));
        } else {
            System.arraycopy(json, start, buf, count, length);
        }
        count += length;
    }

    void value(Value value) {
        if (value instanceof Value.Text text) {
            text(text.value());
        } else if (value instanceof Value.Int number) {
            integer(number.value());
        } else {
            separate(0);
            generate(value);
        }
    }

    void integer(long number) {
        separate(LONGEST_INTEGER);
        count = NumberOutput.outputLong(number, buf, count);
    }

    /** In quotes, where a reader would round it to a double. */
    void exactInteger(long number) {
        if (Cells.needsQuotes(number)) {
            separate(LONGEST_INTEGER + 2);
            buf[count] = '"';
            count = NumberOutput.outputLong(number, buf, count + 1);
            buf[count++] = '"';
        } else {
            integer(number);
        }
    }

    void text(String text) {
        int length = text.length();
        separate(length + 2);
        byte[] bytes = buf;
        int start = count + 1;
        for (int i = 0; i < length; i++) {
            char character = text.charAt(i);
            if (character < ' ' || character > '~' || character == '"' || character == '\\') {
                generate(new Value.Text(text));
                return;
            }
            bytes[start + i] = (byte) character;
        }
        bytes[start - 1] = '"';
        bytes[start + length] = '"';
        count += length + 2;
    }

    /** A large buffer is given away with its content, or every reader would keep the largest that it ever needed. */
    ByteArrayOutputStream take() {
        if (buf.length <= 2 * DocumentMeter.LARGE) {
            return this;
        }
        JsonLine taken = new JsonLine();
        byte[] empty = taken.buf;
        taken.buf = buf;
        taken.count = count;
        buf = empty;
        count = 0;
        return taken;
    }

    private void generate(Value value) {
        try {
            JsonValues.write(value, generator);
            generator.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Makes room for what follows, and writes a comma if that follows a value. */
    private void separate(int length) {
        reserve(length + 1);
        byte last = count == 0 ? (byte) '{' : buf[count - 1];
        if (last != ':' && last != '{' && last != '[') {
            buf[count++] = ',';
        }
    }

    private void reserve(int length) {
        if (length > buf.length - count) {
            buf = Arrays.copyOf(buf, count + length + Math.max(1_024, (count + length) / 8));
        }
    }
}
