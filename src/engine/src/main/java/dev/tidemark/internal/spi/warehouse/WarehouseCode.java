package dev.tidemark.internal.spi.warehouse;

import dev.tidemark.api.Code;

/** Failures that any warehouse can have. */
public enum WarehouseCode implements Code {
    /** A query would have billed more than the person who ran it was told. */
    ABOVE_ESTIMATE,
    /** Someone else changed the table at the same time. */
    CONCURRENT_CHANGE,
    /** Another program holds the database. */
    DATABASE_BUSY,
    /** A statement was refused, or failed as it ran. */
    INVALID_SQL,
    /** One row is more than the warehouse loads. */
    ROW_TOO_LARGE
}
