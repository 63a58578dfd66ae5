package dev.tidemark.internal.spi.store;

import dev.tidemark.api.CheckReport;
import dev.tidemark.api.TidemarkException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.List;
import java.util.Optional;

/**
 * Objects under the export's staging address, named with {@code /} between plain ASCII parts. Constructing one makes no
 * call, and only writing creates anything. It is used from several threads at once. Every failure is a
 * {@link TidemarkException}, thrown after transient faults were retried, and an interrupt ends any call promptly.
 */
public interface Store extends AutoCloseable {
    /** An object being written. It appears whole at {@link #commit}; closed without that, it leaves nothing. */
    abstract class Upload extends OutputStream {
        public abstract void commit();

        @Override
        public abstract void close();
    }

    /** Starts an object under a name that nobody has used. Holds a few megabytes of memory at most. */
    Upload create(String name);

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

    /** In the order given. An object that is already gone is no failure. */
    void delete(List<String> names);

    /** A {@code gs:} or {@code file:} URI. */
    URI locate(String name);

    /** The bucket's location, if this is a bucket and its metadata may be read. */
    Optional<String> location();

    /** Finds out, without writing, whether a run could write, read, list and delete here. Reports instead of throwing. */
    List<CheckReport.Finding> check();

    @Override
    void close();
}
