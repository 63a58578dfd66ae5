package dev.tidemark.internal.connector.elasticsearch.reading;

import com.google.common.primitives.Ints;
import dev.tidemark.internal.document.Document;

/** How many hits to ask for, so that a page has a few megabytes. The server can only be asked for a number of hits. */
public final class PageSize {
    /** The default of {@code index.max_result_window}. Larger pages are no faster. */
    static final int MOST_HITS = 10_000;

    private static final int TARGET_BYTES = 5_000_000;
    private static final int LIMIT_BYTES = 3 * TARGET_BYTES;

    /** What the server would have to load if a whole page were as large as the largest document known. */
    private static final int WORST_BYTES = 128_000_000;

    private static final int FIRST_GUESS = 4;
    private static final int GROWTH = 16;
    private static final int SHRINKAGE = 8;

    private int ceiling;
    private int hits;

    /** The hits that a failed page would have had. The large ones are among them, so pages do not grow meanwhile. */
    private int suspects;

    /** @param largest the size of the largest document in a sample, or 0 without one */
    public PageSize(long largest) {
        ceiling = largest == 0 ? MOST_HITS : Ints.constrainToRange((int) (WORST_BYTES / largest), 1, MOST_HITS);
        hits = largest == 0 ? FIRST_GUESS : Ints.constrainToRange((int) (TARGET_BYTES / largest), 1, ceiling);
    }

    int hits() {
        return hits;
    }

    /** Past this, a reply is dropped. */
    int byteLimit() {
        return hits == 1 ? Document.SIZE_LIMIT + TARGET_BYTES : LIMIT_BYTES;
    }

    void limitTo(int most) {
        ceiling = Ints.constrainToRange(most, 1, ceiling);
        hits = Math.min(hits, ceiling);
    }

    void succeeded(long bytes) {
        suspects = Math.max(0, suspects - hits);
        long fitting = (long) TARGET_BYTES * hits / Math.max(1, bytes);
        hits = Ints.constrainToRange((int) Math.min(fitting, suspects > 0 ? hits : hits * GROWTH), 1, ceiling);
    }

    void failed() {
        suspects = hits;
        hits = Math.max(1, hits / SHRINKAGE);
    }
}
