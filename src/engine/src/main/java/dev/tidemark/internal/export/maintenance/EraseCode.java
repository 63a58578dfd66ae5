package dev.tidemark.internal.export.maintenance;

import dev.tidemark.api.Code;

/** What an erasure can meet. */
public enum EraseCode implements Code {
    STILL_IN_SOURCE,
    KEY_NOT_STORED,
    /** A table has rows that cannot be told by the export's key. */
    NOT_SEARCHED
}
