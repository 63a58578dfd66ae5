package dev.tidemark.internal.spi.warehouse;

/** What a run may have to do to its table. Adding columns is not listed, since a table takes those at any time. */
public enum TableChange {
    INSERT,
    /** UPDATE, DELETE or MERGE. */
    REWRITE,
    /** A column gets a wider type. */
    WIDEN,
    /** {@link Warehouse#keepAs}. */
    RENAME
}
