package dev.tidemark.internal.connector.elasticsearch.reading;

import dev.tidemark.internal.spi.source.SnapshotLostException;
import dev.tidemark.internal.support.Words;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Reads a part to its end, and holds the hits against the server's own count of them. */
public final class PartReader {
    private static final int BYTES_PER_ID = 600;
    private static final int HITS_BETWEEN_RENEWALS = 16;

    private final ClusterView view;
    private final Indices indices;

    public PartReader(ClusterView view) {
        this.view = view;
        this.indices = view.indices();
    }

    /** @param largest the size of the largest sampled document, or 0 */
    public void documents(Part part, long largest, Consumer<Hit> sink) {
        read(part, Fetch.documents(indices, view.mappings()), largest, sink);
    }

    /** The hits have no fields. */
    public void ids(Part part, Consumer<Hit> sink) {
        read(part, Fetch.IDS, BYTES_PER_ID, sink);
    }

    private void read(Part part, Fetch fetch, long largest, Consumer<Hit> sink) {
        // Only a point in time can be sliced.
        if (!view.standsStill() && part.slice() > 0) {
            return;
        }
        Map<String, Object> search = (view.standsStill() ? part : part.unsliced()).search(indices.filter());
        for (SearchTarget target : view.targets(part.shard())) {
            long expected = count(target, search);
            AtomicLong delivered = new AtomicLong();
            if (expected > 0) {
                Map<String, Object> sorted = new HashMap<>(search);
                sorted.put("sort", target.order(part.oneIndex()));
                new SearchPager(indices, fetch, target, sorted, new PageSize(largest)).read(hit -> {
                    if (delivered.incrementAndGet() % HITS_BETWEEN_RENEWALS == 0) {
                        view.keepAlive();
                    }
                    sink.accept(hit);
                    return true;
                });
            }
            // Where the indices move, documents may have left in the meantime, and then a second count is lower too.
            boolean complete = view.standsStill()
                    ? delivered.get() == expected
                    : delivered.get() >= expected || delivered.get() >= count(target, search);
            if (!complete) {
                throw new SnapshotLostException(indices.cluster().product().label + " counted "
                        + Words.count(expected, "document") + " and then returned " + delivered.get() + ".");
            }
        }
    }

    private long count(SearchTarget target, Map<String, Object> search) {
        Map<String, Object> counting = new HashMap<>(search);
        counting.putAll(Map.of("size", 0, "track_total_hits", true));
        return indices.search(target, counting).at("/hits/total/value").asLong();
    }
}
