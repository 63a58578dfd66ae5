package dev.tidemark.internal.export.reconcile;

import dev.tidemark.api.Code;

/** Why a table is not simply as its source is. */
public enum VerdictCode implements Code {
    /** They wait for the owner to set {@code deletes}. */
    DELETES_WAIT,
    /** They wait because they are more than half of the table. */
    MASS_DELETE,
    DELETES_IGNORED,
    SHARED_KEYS
}
