package dev.tidemark.internal.export.stage;

import java.util.Arrays;

/** The codes of one of a deflate block's two alphabets, made from how often each symbol occurs (RFC 1951, 3.2.2). */
final class HuffmanCode {
    private static final int LONGEST = 15;

    final int[] counts;
    final int[] lengths;

    /** With their bits reversed, as they are written. */
    final int[] codes;

    HuffmanCode(int symbols) {
        counts = new int[symbols];
        lengths = new int[symbols];
        codes = new int[symbols];
    }

    /** Gives every symbol a code, also one that was not counted, and clears the counts. */
    void build() {
        int least = 4;
        while (assignLengths(least) > LONGEST) {
            least *= 2;
        }
        int[] next = new int[LONGEST + 2];
        for (int length : lengths) {
            next[length + 1] += 2;
        }
        for (int length = 2; length <= LONGEST; length++) {
            next[length] += 2 * next[length - 1];
        }
        for (int symbol = 0; symbol < lengths.length; symbol++) {
            int length = lengths[symbol];
            codes[symbol] = Integer.reverse(next[length]++) >>> (Integer.SIZE - length);
        }
        Arrays.fill(counts, 0);
    }

    /**
     * Returns the greatest length.
     *
     * @param least what a rare symbol counts as; more makes the tree less deep
     */
    private int assignLengths(int least) {
        int used = counts.length;
        long[] leaves = new long[used];
        for (int symbol = 0; symbol < used; symbol++) {
            leaves[symbol] = (long) Math.max(least, counts[symbol]) << Integer.SIZE | symbol;
        }
        Arrays.sort(leaves);

        // Leaves and joined nodes each come in order of weight, so the lightest is at the head of one of them.
        int nodes = 2 * used - 1;
        int[] weights = new int[nodes];
        int[] parents = new int[nodes];
        for (int i = 0; i < used; i++) {
            weights[i] = (int) (leaves[i] >> Integer.SIZE);
        }
        for (int node = used, leaf = 0, joined = used; node < nodes; node++) {
            for (int side = 0; side < 2; side++) {
                int child = leaf < used && (joined == node || weights[leaf] <= weights[joined]) ? leaf++ : joined++;
                weights[node] += weights[child];
                parents[child] = node;
            }
        }

        int[] depths = new int[nodes];
        int greatest = 0;
        for (int node = nodes - 2; node >= 0; node--) {
            depths[node] = depths[parents[node]] + 1;
            if (node < used) {
                lengths[(int) leaves[node]] = depths[node];
                greatest = Math.max(greatest, depths[node]);
            }
        }
        return greatest;
    }
}
