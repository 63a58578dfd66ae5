package dev.tidemark.internal.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** A few bytes that stand in every document or row. Up to {@link #SHORT} are compared and copied without a loop. */
public final class Phrase {
    /** So many bytes are touched, however few the phrase has. */
    public static final int SHORT = 2 * Long.BYTES;

    private final byte[] bytes;
    private final int length;
    private final long first;
    private final long second;
    private final long firstMask;
    private final long secondMask;

    public Phrase(String text) {
        this(text.getBytes(UTF_8));
    }

    public Phrase(byte[] bytes) {
        this.bytes = bytes.clone();
        length = bytes.length;
        byte[] padded = Arrays.copyOf(bytes, SHORT);
        first = EightBytes.get(padded, 0);
        second = EightBytes.get(padded, Long.BYTES);
        Arrays.fill(padded, 0, Math.min(length, SHORT), (byte) -1);
        firstMask = EightBytes.get(padded, 0);
        secondMask = EightBytes.get(padded, Long.BYTES);
    }

    public int length() {
        return length;
    }

    public boolean standsIn(byte[] text, int at) {
        long difference = ((EightBytes.get(text, at) & firstMask) ^ first)
                | ((EightBytes.get(text, at + Long.BYTES) & secondMask) ^ second);
        return difference == 0
                && (length <= SHORT || Arrays.equals(text, at, Math.min(text.length, at + length), bytes, 0, length));
    }

    public void copyTo(byte[] text, int at) {
        if (length <= SHORT) {
            EightBytes.set(text, at, first);
            EightBytes.set(text, at + Long.BYTES, second);
        } else {
            System.arraycopy(bytes, 0, text, at, length);
        }
    }
}
