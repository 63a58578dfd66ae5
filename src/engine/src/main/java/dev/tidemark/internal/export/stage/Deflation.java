package dev.tidemark.internal.export.stage;

import dev.tidemark.internal.support.EightBytes;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/**
 * Compresses bytes into the blocks of RFC 1951, in one pass. It looks for a match in one place only, and writes each block
 * with the codes that would have suited an earlier one, since rows are much alike.
 */
final class Deflation {
    static final int HISTORY = 32 << 10;

    /** How far past the end of a block it may read. */
    static final int OVERRUN = 16;

    private static final int END_OF_BLOCK = 256;
    private static final int SHORTEST_MATCH = 3;
    private static final int LONGEST_MATCH = 258;
    private static final int HEADER_BYTES = 200;
    private static final int SLOT_BITS = 14;

    /** Counting symbols is slow, so after the first few blocks only one in so many is counted. */
    private static final int BLOCKS_PER_COUNT = 8;

    /** Of eight bytes, the seven after the first. They must be equal for a match. */
    private static final long SOUGHT = ~0xFFL;

    private final HuffmanCode symbols = new HuffmanCode(286);
    private final HuffmanCode distances = new HuffmanCode(30);

    /** By a hash of some bytes, the low bits of where they last stood. */
    private final char[] places = new char[1 << SLOT_BITS];

    private long blocks;
    private boolean counting = true;
    private byte[] packed = {};
    private int packedBytes;
    private long bits;
    private int bitCount;

    /**
     * @param oldest where the bytes before the block start
     * @param start at least {@link #HISTORY}
     */
    void block(byte[] window, int oldest, int start, int end, boolean last, OutputStream out) throws IOException {
        // No byte takes more than fifteen bits.
        int most = 2 * (end - start) + HEADER_BYTES;
        packed = packed.length < most ? new byte[most] : packed;
        packedBytes = 0;
        if (counting) {
            symbols.build();
            distances.build();
        }
        counting = blocks < BLOCKS_PER_COUNT || blocks % BLOCKS_PER_COUNT == 0;
        blocks++;
        putHeader(last);
        for (int at = start; at < end; ) {
            at = putUpToMatch(window, oldest, at, end);
        }
        put(symbols.codes[END_OF_BLOCK], symbols.lengths[END_OF_BLOCK]);
        put(0, last ? -bitCount & 7 : 0);
        out.write(packed, 0, packedBytes);
    }

    /**
     * Writes literals and then a match, and returns where that ends. It takes two bytes at a step: a match is sought for
     * the second, and takes in the first if it can.
     */
    private int putUpToMatch(byte[] window, int oldest, int from, int end) {
        int at = from;
        for (; at < end - SHORTEST_MATCH; at += 2) {
            long head = EightBytes.get(window, at);
            int slot = (int) (((head & SOUGHT) * 0x9E3779B185EBCA87L) >>> (Long.SIZE - SLOT_BITS));
            int distance = ((at - places[slot] - 1) & (HISTORY - 1)) + 1;
            places[slot] = (char) at;
            long difference = head ^ EightBytes.get(window, at - distance);
            int first = (int) head & 0xFF;
            if ((difference & SOUGHT) == 0 && at - distance >= oldest) {
                // One if the first byte differs. A branch on it would be a coin toss.
                int literals = (((int) difference & 0xFF) + 0xFF) >>> Byte.SIZE;
                if (counting) {
                    symbols.counts[first] += literals;
                }
                put(symbols.codes[first] & -literals, symbols.lengths[first] & -literals);
                int length = matchLength(window, at, distance, difference & SOUGHT, Math.min(LONGEST_MATCH, end - at));
                putMatch(length - literals, distance);
                return at + length;
            }
            putPair(first, (int) (head >>> Byte.SIZE) & 0xFF);
        }
        for (; at < end; at++) {
            int literal = window[at] & 0xFF;
            put(symbols.codes[literal], symbols.lengths[literal]);
        }
        return end;
    }

    private void putPair(int first, int second) {
        if (counting) {
            symbols.counts[first]++;
            symbols.counts[second]++;
        }
        int length = symbols.lengths[first];
        put(symbols.codes[first] | (long) symbols.codes[second] << length, length + symbols.lengths[second]);
    }

    private static int matchLength(byte[] window, int at, int distance, long firstDifference, int most) {
        int length = 0;
        long difference = firstDifference;
        while (difference == 0 && length < most) {
            length += Long.BYTES;
            difference = EightBytes.get(window, at + length) ^ EightBytes.get(window, at + length - distance);
        }
        return Math.min(most, length + (Long.numberOfTrailingZeros(difference) >>> 3));
    }

    /** Lengths and distances are coded as small floating-point numbers: a symbol, and then the bits that it leaves open. */
    private void putMatch(int length, int distance) {
        int number = length - SHORTEST_MATCH;
        int extra = length == LONGEST_MATCH ? 0 : 29 - Integer.numberOfLeadingZeros(number | 4);
        int symbol = length == LONGEST_MATCH ? 285 : END_OF_BLOCK + 1 + (extra << 2) + (number >>> extra);
        if (counting) {
            symbols.counts[symbol]++;
        }
        long code = symbols.codes[symbol] | (long) (number & ((1 << extra) - 1)) << symbols.lengths[symbol];
        int count = symbols.lengths[symbol] + extra;

        number = distance - 1;
        extra = 30 - Integer.numberOfLeadingZeros(number | 2);
        symbol = (extra << 1) + (number >>> extra);
        if (counting) {
            distances.counts[symbol]++;
        }
        code |= (distances.codes[symbol] | (long) (number & ((1 << extra) - 1)) << distances.lengths[symbol]) << count;
        put(code, count + distances.lengths[symbol] + extra);
    }

    /** Spells each code's length in four bits. Coding the runs among them would save less than a hundredth of a block. */
    private void putHeader(boolean last) {
        put(last ? 0b101 : 0b100, 3);
        put(symbols.lengths.length - 257, 5);
        put(distances.lengths.length - 1, 5);
        put(19 - 4, 4);
        for (int i = 0; i < 19; i++) {
            // The three symbols for runs come first.
            put(i < 3 ? 0 : 4, 3);
        }
        for (HuffmanCode code : List.of(symbols, distances)) {
            for (int length : code.lengths) {
                put(Integer.reverse(length) >>> 28, 4);
            }
        }
    }

    /** Takes up to 56 bits. Those that fill no byte wait for the next, also from one block to another. */
    private void put(long value, int count) {
        long all = bits | value << bitCount;
        int total = bitCount + count;
        EightBytes.set(packed, packedBytes, all);
        packedBytes += total >>> 3;
        bits = all >>> (total & ~7);
        bitCount = total & 7;
    }
}
