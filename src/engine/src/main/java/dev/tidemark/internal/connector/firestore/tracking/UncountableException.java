package dev.tidemark.internal.connector.firestore.tracking;

/** Counts along an {@link CountAxis} prove nothing for this collection. The message says why, to the user. */
final class UncountableException extends RuntimeException {
    UncountableException(String reason) {
        super(reason);
    }
}
