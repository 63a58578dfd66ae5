package dev.tidemark.internal.spi.warehouse;

import dev.tidemark.internal.schema.Column;
import java.util.List;

/** A sequence of rows in one table, numbered from 0. One thread appends at a time. */
public interface WriteStream extends AutoCloseable {
    /** Rows of this many bytes in all fit into one append, unless they hold little but arrays of short numbers. */
    int USUAL_APPEND_BYTES = 4 << 20;

    /** What {@link WriteStreams#finalizeStream} takes. */
    String name();

    /**
     * Adds all of the rows or none, and waits for the outcome. Transient faults are retried. When it throws, the rows may
     * still have been added, and so only the same rows may be sent to that offset again.
     *
     * @param offset how many rows the stream has before these
     * @param columns those that the rows were encoded for, which may be fewer than the table's and change between calls
     * @param rows at least one; each a line as {@link Warehouse#load} takes it, with or without its line break
     */
    AppendOutcome append(long offset, List<Column> columns, List<byte[]> rows);

    /** Gives up the connection. It does not finalize the stream. */
    @Override
    void close();
}
