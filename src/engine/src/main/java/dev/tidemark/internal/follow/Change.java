package dev.tidemark.internal.follow;

import dev.tidemark.internal.document.Document;

/**
 * A write that a listener heard of.
 *
 * @param document read at the time of the write. A removed one has no version, and is read at a time when it was gone
 */
public record Change(Kind kind, Document document) {
    public enum Kind {
        /** Since the listener's position. Later versions of a new document may be of this kind too. */
        CREATED,
        UPDATED,
        REMOVED
    }
}
