package dev.tidemark.api;

import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Whether the table matches the source, as a run saw them.
 *
 * @param documents in the source; null if they were not counted
 * @param rows live rows in the table; null if they were not counted
 * @param apart what is kept or left out on purpose, and so is no difference; it holds no zero
 * @param waitingDeletes rows whose documents are gone, and which stay until their deletion is allowed
 * @param auditedSince every document has been checked since then; null if that is not known
 * @param reason explains any outcome but {@link Outcome#MATCHES}, and that one where runs find some changes only later
 */
public record Verdict(
        Outcome outcome,
        @Nullable Long documents,
        @Nullable Long rows,
        Map<Apart, Long> apart,
        long waitingDeletes,
        Instant checkedAt,
        @Nullable Instant auditedSince,
        @Nullable String reason) {

    public Verdict {
        Map<Apart, Long> counts = new TreeMap<>(apart);
        counts.values().removeIf(count -> count == 0);
        apart = Collections.unmodifiableMap(counts);
    }

    public enum Outcome {
        MATCHES,
        DIFFERS,
        UNCHECKED
    }

    public enum Apart {
        /** Rows whose whole index has left the source. */
        RETAINED,
        /** Rows whose documents are gone, in an export that ignores deletes. */
        DELETES_IGNORED,
        /** Documents outside the cursor range that the table holds. */
        OUT_OF_RANGE,
        /** Documents that the export's {@code deleted} rule marks. */
        SOFT_DELETED,
        /** Documents that have no row, since another has the same key. */
        SHARED_KEYS
    }
}
