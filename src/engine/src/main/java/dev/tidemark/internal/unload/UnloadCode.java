package dev.tidemark.internal.unload;

import dev.tidemark.api.Code;

enum UnloadCode implements Code {
    /** The folder holds a finished unload, and the mode does not replace it. */
    EARLIER_UNLOAD,
    /** The folder holds another tool's output. */
    FOREIGN_OUTPUT,
    /** The folder holds files that no manifest names. */
    OTHER_FILES,
    MANIFEST_DAMAGED,
    /** Files that the run wrote were deleted before it ended. */
    FILES_GONE,
    /** Another run has taken the folder. */
    FOLDER_TAKEN_OVER,
    /** A machine of the cluster sees another folder under the same path. */
    FOLDER_NOT_SHARED,
    ROW_COUNT_MISMATCH,
    MAX_BYTES_BILLED,
    ROUGH_ESTIMATE,
    NULL_AS_EMPTY_LINE,
    FEWER_STREAMS,
    CLEANUP_INCOMPLETE,
    /** A preview of several days shows the first. */
    SEVERAL_DAYS,
    DAYS_ALREADY_FINISHED,
    MISSED_DAYS_WRITTEN,
    DAYS_NOT_WRITTEN
}
