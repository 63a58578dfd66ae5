package dev.tidemark.internal.export.publish;

import dev.tidemark.api.Code;

/** Why a publish wrote no row, or what went wrong after it. */
public enum PublishCode implements Code {
    SUPERSEDED,
    /** The table was altered, emptied or dropped under the run. Its staged work is of no use. */
    TABLE_CHANGED,
    /** The staging table lost rows. */
    ROWS_LOST,
    COLUMNS_ADDED,
    AFTER_FAILED,
    NOT_TIDIED
}
