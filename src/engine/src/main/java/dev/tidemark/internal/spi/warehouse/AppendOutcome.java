package dev.tidemark.internal.spi.warehouse;

/** How an append ended. Only the first two mean that the stream has the rows. */
public enum AppendOutcome {
    APPENDED,
    /** The stream has rows at that offset, as it does after a lost acknowledgement. */
    ALREADY_WRITTEN,
    /** The stream ends before that offset. */
    OFFSET_BEYOND_END,
    /** Someone has finalized the stream. An earlier attempt whose reply was lost may have added the rows before that. */
    FINALIZED,
    /** The table was dropped or replaced, or the stream was idle for days. */
    STREAM_GONE,
    /** The table lacks one of the columns, or has not had it for long enough. That can take minutes; then send again. */
    SCHEMA_NOT_NOTICED,
    /** The rows are more than one request takes. Send fewer, or load a single one. */
    TOO_LARGE
}
