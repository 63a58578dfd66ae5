package dev.tidemark.api;

/** How a table stands. Where several apply, the first in this order is given. */
public enum Health {
    /** The last attempt failed, or the table's standing cannot be read. */
    FAILED,
    /** The last check found a difference from the source. */
    DIFFERS,
    /** The last check is older than the schedule or the caller allows. */
    STALE,
    /** No run has succeeded yet. */
    NEVER,
    OK
}
