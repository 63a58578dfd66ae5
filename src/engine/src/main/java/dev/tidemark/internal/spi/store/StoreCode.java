package dev.tidemark.internal.spi.store;

import dev.tidemark.api.Code;

/** Failures and warnings about where data is kept. */
public enum StoreCode implements Code {
    DISK_FULL,
    /** A bucket or a dataset is in another location than the data. */
    LOCATION_MISMATCH,
    /** The bucket keeps and bills deleted files. */
    SOFT_DELETE,
    /** What a killed run leaves in the bucket cannot be found. */
    UNFINISHED_UPLOADS
}
