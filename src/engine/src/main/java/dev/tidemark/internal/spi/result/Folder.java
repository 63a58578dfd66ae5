package dev.tidemark.internal.spi.result;

import dev.tidemark.api.CheckReport;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.spi.store.Store;
import java.util.List;
import java.util.Optional;

/**
 * The place that an unload writes to, on a disk or in a bucket. What lies in folders below it is never seen or touched.
 * Constructing one makes no call, and only writing creates anything. It is used from several threads at once. Every
 * failure is a {@link TidemarkException}, thrown after transient faults were retried, and an interrupt ends any call
 * promptly.
 */
public interface Folder extends AutoCloseable {
    /** The subject of its findings. */
    String SUBJECT = "Target";

    /** Starts a file under a name that nobody has used. Holds 8 MiB of memory at most. */
    Store.Upload create(String name);

    /** Writes or replaces a small file, atomically. */
    void put(String name, String content);

    Optional<String> get(String name);

    /** The names of the files that start with the prefix. */
    List<String> list(String prefix);

    /** A file that is already gone is no failure. */
    void delete(String name);

    /** Removes what is left of uploads, by any process, that were never finished and whose names start with the prefix. */
    void abandon(String prefix);

    /**
     * Finds out, as far as is possible without writing, whether a run could write here. It may report or throw.
     *
     * @param location that of the rows, if it is known
     */
    List<CheckReport.Finding> check(Optional<String> location);

    @Override
    void close();
}
