package dev.tidemark.internal.export.load;

import dev.tidemark.api.Code;

public enum LoadCode implements Code {
    /** A follower and a run have added columns that contradict each other. */
    COLUMNS_CLASH
}
