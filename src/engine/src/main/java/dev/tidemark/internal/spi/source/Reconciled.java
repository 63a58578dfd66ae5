package dev.tidemark.internal.spi.source;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Tracker} found. The engine adds the table's side, and makes the run's verdict of it.
 *
 * @param position to be saved with the run's rows. Counts in it are the table's, as {@link TableView} gave them last
 * @param documents in the source, within the origin; null if they were not counted. After a whole scan the engine fills
 *     it in
 * @param retained documents that the table keeps though their index has left the source
 * @param ignored documents that are gone and were not looked for, since the export ignores deletes
 * @param outOfRange documents before the origin, if they can be counted for free
 * @param auditedSince since when every document has been checked for edits; null if that has never been completed
 * @param caveat sentences on what runs of this export do not find at once
 */
public record Reconciled(
        Finding finding,
        Position position,
        @Nullable Long documents,
        long retained,
        long ignored,
        long outOfRange,
        @Nullable Instant auditedSince,
        @Nullable String caveat) {

    public sealed interface Finding {
        /** With what was staged and found gone, the table knows exactly the source's documents. */
        record Matches() implements Finding {}

        /** @param reason a sentence for the user */
        record Differs(String reason) implements Finding {}

        /** @param reason a sentence for the user */
        record Unchecked(String reason) implements Finding {}
    }

    public static Reconciled of(
            Finding finding, Position position, @Nullable Long documents, @Nullable Instant auditedSince) {
        return new Reconciled(finding, position, documents, 0, 0, 0, auditedSince, null);
    }

    public Reconciled withCaveat(String text) {
        return new Reconciled(finding, position, documents, retained, ignored, outOfRange, auditedSince, text);
    }
}
