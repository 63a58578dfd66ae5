package dev.tidemark.internal.connector.firestore.tracking;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A range on an {@link CountAxis}, with the number of documents that the table knows in it.
 *
 * @param from inclusive; null for an open end
 * @param until exclusive; null for an open end
 */
record AxisRange(@Nullable String from, @Nullable String until, long rows) {
    static AxisRange whole(long rows) {
        return new AxisRange(null, null, rows);
    }

    /** @param adjoining in their order, and at least one */
    static AxisRange join(List<AxisRange> adjoining) {
        return new AxisRange(adjoining.get(0).from, adjoining.get(adjoining.size() - 1).until, rows(adjoining));
    }

    static long rows(List<AxisRange> spans) {
        return spans.stream().mapToLong(AxisRange::rows).sum();
    }
}
