package dev.tidemark.desktop.model;

/** How an export stands, in one word. The most urgent comes first. */
public enum Condition {
    INVALID,
    FAILED,
    DIFFERS,
    STALE,
    /** A collection that waits for the user's consent. */
    HELD,
    /** Its last run was stopped, and can be resumed. */
    UNFINISHED,
    UNCHECKED,
    NEVER,
    /** A collection that gets its table once it has documents. */
    EMPTY,
    /** Its collection is gone, and its table is kept. */
    VANISHED,
    PAUSED,
    HEALTHY;

    public boolean needsAttention() {
        return compareTo(UNFINISHED) <= 0;
    }
}
