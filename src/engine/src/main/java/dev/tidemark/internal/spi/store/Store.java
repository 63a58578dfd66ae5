package dev.tidemark.internal.spi.store;

import dev.tidemark.api.CheckReport;
import dev.tidemark.api.TidemarkException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.List;
import java.util.Optional;

/**
 * The files under an address on a disk or in a bucket: an export's staged work, or what an unload writes. Names have
 * {@code /} between their parts. Constructing one makes no call, and only writing creates anything. It is used from several
 * threads at once. Every failure is a {@link TidemarkException}, thrown after transient faults were retried, and an
 * interrupt ends any call promptly.
 */
public interface Store extends AutoCloseable {
    /** An object being written. It appears whole at {@link #commit}; closed without that, it leaves nothing. */
    abstract class Upload extends OutputStream {
        public abstract void commit();

        @Override
        public abstract void close();
    }

    /** Starts an object under a name that nobody has used. Holds 8 MiB of memory at most. */
    Upload create(String name);

    /** Writes or replaces a small object, atomically. */
    void put(String name, String content);

    /**
     * Writes a small object unless one has that name, atomically.
     *
     * @return what the object holds afterwards: this content, or that of whoever came first
     */
    String putIfAbsent(String name, String content);

    Optional<String> get(String name);

    /** Streams an object. A missing one is a failure of kind {@code UNAVAILABLE}. */
    InputStream open(String name);

    /** The names of all objects that start with the prefix, which ends in a slash. */
    List<String> list(String prefix);

    /** The names that start with this text and hold no slash. What lies in folders below is not even visited. */
    List<String> listTop(String start);

    /** In the order given. An object that is already gone is no failure. */
    void delete(List<String> names);

    default void delete(String name) {
        delete(List.of(name));
    }

    /** Removes what is left of uploads, by any process, that were never finished and whose names start with this text. */
    void abandon(String start);

    /** A {@code gs:}, {@code s3:} or {@code file:} URI. */
    URI locate(String name);

    /** The bucket's location, if this is a bucket of Google's and its metadata may be read. */
    Optional<String> location();

    /** Finds out, as far as it can without writing, whether a run could write, read, list and delete here. Reports instead of throwing. */
    List<CheckReport.Finding> check();

    @Override
    void close();
}
