package dev.tidemark.internal.connector.elasticsearch.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.support.EightBytes;
import dev.tidemark.internal.support.Phrase;
import java.io.IOException;
import java.util.Arrays;

/**
 * A place in JSON that is held as bytes and ends with a zero byte. It moves through ordinary JSON only. At a comment, broken
 * text or the end it throws {@link Unusual}, and leaves it to a full parser to read that or to say what is wrong.
 */
public final class JsonBytes {
    /** Well within the limit for a document, so that the full parser meets whatever is near that. */
    static final int DEEPEST = 50;

    /** How many bytes must follow the JSON, the first of them zero. */
    public static final int PADDING = Phrase.SHORT;

    private static final long EACH = 0x0101010101010101L;

    /** A table of names would be copied for each new parser that meets a new name. */
    private static final JsonFactory PARSERS = JsonValues.FACTORY
            .rebuild()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .build();

    /** Says only that the quick way does not lead on, so it has no stack trace. */
    public static final class Unusual extends IOException {
        @Override
        public synchronized Throwable fillInStackTrace() {
            return this;
        }
    }

    /** Reads the value that starts at the parser's current token. */
    public interface Reader<T> {
        T read(JsonParser parser) throws IOException;
    }

    final byte[] bytes;
    int at;

    public JsonBytes(byte[] bytes) {
        this.bytes = bytes;
    }

    public int position() {
        return at;
    }

    public void moveTo(int position) {
        at = position;
    }

    /** Moves to the next byte that is no white space, and returns it. */
    public byte peek() {
        byte next = bytes[at];
        return next > ' ' ? next : afterSpace();
    }

    public boolean accept(char expected) {
        boolean found = peek() == expected;
        at += found ? 1 : 0;
        return found;
    }

    /** Moves past these very bytes, if they come next. */
    public boolean accept(Phrase expected) {
        boolean found = expected.standsIn(bytes, at);
        at += found ? expected.length() : 0;
        return found;
    }

    /** What lies between the start and this place. */
    public Phrase since(int start) {
        return new Phrase(Arrays.copyOfRange(bytes, start, at));
    }

    public void expect(char expected) throws Unusual {
        if (!accept(expected)) {
            throw new Unusual();
        }
    }

    public String text() throws IOException {
        if (peek() != '"') {
            throw new Unusual();
        }
        int start = at;
        return skipText() ? new String(bytes, start + 1, at - start - 2, UTF_8) : parse(start, JsonParser::getText);
    }

    /** Moves past the next value, and has a full parser read it. */
    public <T> T parse(Reader<T> reader) throws IOException {
        peek();
        int start = at;
        skipValue();
        return parse(start, reader);
    }

    /** Has a full parser read what lies between the start and this place. */
    <T> T parse(int start, Reader<T> reader) throws IOException {
        try (JsonParser parser = PARSERS.createParser(new String(bytes, start, at - start, UTF_8))) {
            T value = parser.nextToken() == null ? null : reader.read(parser);
            if (value == null || parser.nextToken() != null) {
                throw new Unusual();
            }
            return value;
        }
    }

    public void skipValue() throws Unusual {
        int depth = 0;
        do {
            byte next = peek();
            if (next == '"') {
                skipText();
            } else if (isOfAWord(next)) {
                skipWord();
            } else {
                depth += next == '{' || next == '[' ? 1 : next == '}' || next == ']' ? -1 : 0;
                if (next <= 0 || next == '/' || depth > DEEPEST) {
                    throw new Unusual();
                }
                at++;
            }
        } while (depth > 0);
    }

    /** Moves past a number, or a word such as {@code true}. */
    void skipWord() {
        while (isOfAWord(bytes[at])) {
            at++;
        }
    }

    /** Moves from a text's opening quote past its closing one, and returns whether it has no escapes. */
    boolean skipText() throws Unusual {
        boolean plain = true;
        int i = nextSpecial(at + 1);
        while (bytes[i] != '"') {
            boolean escape = bytes[i] == '\\' && bytes[i + 1] > ' ';
            plain &= !escape;
            i = nextSpecial(i + (escape ? 2 : characterLength(i)));
        }
        at = i + 1;
        return plain;
    }

    /** Finds a quote, a backslash, a control character or a byte beyond ASCII. */
    private int nextSpecial(int from) {
        for (int i = from; ; i += Long.BYTES) {
            long eight = EightBytes.get(bytes, i);
            // A byte that is less than what is taken from it gets its high bit. The lowest such bit is never a
            // borrow's.
            long special =
                    (((eight ^ EACH * '"') - EACH) | ((eight ^ EACH * '\\') - EACH) | (eight - EACH * ' ') | eight)
                            & (EACH << 7);
            if (special != 0) {
                return i + (Long.numberOfTrailingZeros(special) >>> 3);
            }
        }
    }

    /** Of one beyond ASCII, in the shortest form of UTF-8 and no half of a surrogate pair. */
    private int characterLength(int start) throws Unusual {
        int lead = bytes[start] & 0xFF;
        int length = lead < 0xC2 || lead > 0xF4 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
        int least = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
        int greatest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
        boolean valid = length > 0;
        for (int i = 1; valid && i < length; i++) {
            int next = bytes[start + i] & 0xFF;
            valid = i == 1 ? next >= least && next <= greatest : (next & 0xC0) == 0x80;
        }
        if (!valid) {
            throw new Unusual();
        }
        return length;
    }

    private byte afterSpace() {
        while (bytes[at] == ' ' || bytes[at] == '\n' || bytes[at] == '\r' || bytes[at] == '\t') {
            at++;
        }
        return bytes[at];
    }

    private static boolean isOfAWord(byte next) {
        return (next >= '0' && next <= '9')
                || (next >= 'a' && next <= 'z')
                || (next >= 'A' && next <= 'Z')
                || next == '.'
                || next == '-'
                || next == '+';
    }
}
