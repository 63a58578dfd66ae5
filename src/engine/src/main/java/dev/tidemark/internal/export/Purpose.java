package dev.tidemark.internal.export;

/** What a plan is for. */
public enum Purpose {
    RUN,
    /** A full scan that publishes what differs, and leaves the watermark alone. */
    REPAIR,
    /** A full scan of keys and versions that publishes nothing. */
    VERIFY,
    /** A few changes that a follower heard of. Such a plan is never stored. */
    FLUSH
}
