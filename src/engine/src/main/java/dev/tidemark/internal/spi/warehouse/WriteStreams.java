package dev.tidemark.internal.spi.warehouse;

import java.util.OptionalLong;

/**
 * Appending rows to a table without a job, which a warehouse may offer. Queries see a row as soon as it is acknowledged.
 * For a while it is missing from {@link Warehouse#head}, {@link Warehouse#scan}, copies and the table's revision, no
 * transaction may change it, and its table cannot be renamed.
 */
public interface WriteStreams {
    /** Fails as {@link #open} would if the service cannot be reached or is switched off, but makes nothing. */
    void requireReachable(TableName table);

    /** Makes a new stream on a table, which may have been created a moment ago. A project may make 10,000 an hour. */
    WriteStream open(TableName table);

    /**
     * Ends a stream, also one of another process, so that no row can be added to it any more. It can be repeated.
     *
     * @return how many rows the stream holds for good; empty if the stream or its table no longer exists
     */
    OptionalLong finalizeStream(String name);

    /** Waits for queries that have just begun, and would fail if a table that a view named a moment ago were dropped. */
    void awaitReaders();
}
