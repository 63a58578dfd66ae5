package dev.tidemark.internal.support;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Lets the exports that are at work at the same time use one client. It is closed with its last lease, so an idle process
 * holds no connection, and the next one is made from the credentials as they then are.
 *
 * @param <K> all that a client is made from
 */
public final class Shared<K, V> {
    private final int mostLeases;
    private final Consumer<V> closer;
    private final ListMultimap<K, Entry> open = ArrayListMultimap.create();

    private final class Entry {
        final V client;
        int leases;

        Entry(V client) {
            this.client = client;
        }
    }

    /** One user's hold on a client. It may be closed twice. */
    public final class Lease implements AutoCloseable {
        private final K key;
        private final Entry entry;
        private boolean closed;

        private Lease(K key, Entry entry) {
            this.key = key;
            this.entry = entry;
        }

        public V get() {
            return entry.client;
        }

        @Override
        public void close() {
            boolean last;
            synchronized (Shared.this) {
                last = !closed && --entry.leases == 0 && open.remove(key, entry);
                closed = true;
            }
            if (last) {
                closer.accept(entry.client);
            }
        }
    }

    /** @param mostLeases of one client, beyond which another is opened */
    public Shared(int mostLeases, Consumer<V> closer) {
        this.mostLeases = mostLeases;
        this.closer = closer;
    }

    /** @param opener must not wait for a service or a person, since every other lease waits for it */
    public synchronized Lease lease(K key, Supplier<V> opener) {
        Entry entry = open.get(key).stream()
                .filter(known -> known.leases < mostLeases)
                .findFirst()
                .orElseGet(() -> {
                    Entry fresh = new Entry(opener.get());
                    open.put(key, fresh);
                    return fresh;
                });
        entry.leases++;
        return new Lease(key, entry);
    }
}
