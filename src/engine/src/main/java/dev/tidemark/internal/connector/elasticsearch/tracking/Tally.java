package dev.tidemark.internal.connector.elasticsearch.tracking;

/**
 * The number of an index's documents and the sum of their cursors. It stands in for sequence numbers where there are
 * none: while it stays the same, no document has come, gone or moved its cursor.
 */
record Tally(long documents, double sum) {
    /** Whether a document has joined those that an earlier tally counted, even if another has left in its place. */
    boolean gainedSince(Tally earlier) {
        return documents >= earlier.documents && !equals(earlier);
    }
}
