package dev.tidemark.internal.connector.elasticsearch.reading;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Remedy;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.connector.elasticsearch.mapping.Mappings;
import dev.tidemark.internal.support.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An export's indices as one run sees them. A query cannot name a shard, so there is a point in time for each shard
 * number, which holds that shard of every index.
 */
public final class ClusterView implements AutoCloseable {
    /** For the small searches that are made of each shard. */
    public static final int SEARCHES_AT_ONCE = 4;

    private static final long RENEWAL_NANOS = Duration.ofMinutes(2).toNanos();

    /**
     * What another process needs to use the view.
     *
     * @param points by shard number; empty if the shards are searched as they are
     */
    private record Handle(Layout layout, List<String> points) {}

    private final Indices indices;
    private final Layout layout;
    private final List<PointInTime> points;
    private final AtomicLong renewed = new AtomicLong(System.nanoTime());
    private final Lock loading = new ReentrantLock();
    private @Nullable Mappings mappings;

    private ClusterView(Indices indices, Layout layout, List<PointInTime> points) {
        this.indices = indices;
        this.layout = layout;
        this.points = points;
    }

    /** The identities come first: an index that is rebuilt in between then looks changed to the next run. */
    public static ClusterView open(Indices indices) {
        Layout layout = Layout.load(indices);
        List<PointInTime> points = new ArrayList<>();
        List<@Nullable Integer> shards = shards(layout);
        try {
            for (Integer shard : shards) {
                Optional<PointInTime> opened = PointInTime.open(indices, shard);
                if (opened.isEmpty()) {
                    return new ClusterView(indices, layout, List.of());
                }
                points.add(opened.get());
            }
            return new ClusterView(indices, layout, points);
        } finally {
            if (points.size() < shards.size()) {
                points.forEach(PointInTime::close);
            }
        }
    }

    /** Empty for an id that is no view's, such as the bare point in time that format 1 stored. */
    public static Optional<ClusterView> of(Indices indices, String id) {
        if (!id.startsWith("{")) {
            return Optional.empty();
        }
        Handle handle = Json.read(id, Handle.class);
        List<@Nullable Integer> shards = shards(handle.layout());
        List<PointInTime> points = IntStream.range(0, handle.points().size())
                .mapToObj(i -> new PointInTime(
                        indices.cluster(), shards.get(i), handle.points().get(i)))
                .toList();
        return Optional.of(new ClusterView(indices, handle.layout(), points));
    }

    public String id() {
        return Json.write(
                new Handle(layout, points.stream().map(PointInTime::id).toList()));
    }

    public Indices indices() {
        return indices;
    }

    public Layout layout() {
        return layout;
    }

    public boolean standsStill() {
        return !points.isEmpty();
    }

    /** @param shard the number of the one shard of each index that is wanted, or null for all */
    public List<SearchTarget> targets(@Nullable Integer shard) {
        List<SearchTarget> all = standsStill()
                ? List.copyOf(points)
                : shards(layout).stream()
                        .<SearchTarget>map(number -> new SearchTarget.Live(indices, number))
                        .toList();
        if (shard == null) {
            return all;
        } else if (!layout.sequenced()) {
            throw CommonCode.SERVICE_ERROR
                    .needsFix(
                            "Since this run was planned, an index without sequence numbers has joined the source.",
                            "Start the run over.")
                    .offering(Remedy.RESTART);
        }
        return all.stream().skip(shard).limit(1).toList();
    }

    /** Fetched after the view was opened, so that they cover every field in it. */
    public Mappings mappings() {
        // Interruptibly, since the reader that holds the lock may be waiting for the server.
        try {
            loading.lockInterruptibly();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw TidemarkException.stopped();
        }
        try {
            if (mappings == null) {
                mappings = MappingLoader.load(indices);
            }
            return mappings;
        } finally {
            loading.unlock();
        }
    }

    public boolean isAlive() {
        return standsStill() && points.stream().allMatch(PointInTime::isAlive);
    }

    /** For readers to call as they go, since one shard can take longer than the others' points in time would last. */
    void keepAlive() {
        long last = renewed.get();
        long now = System.nanoTime();
        if (now - last > RENEWAL_NANOS && renewed.compareAndSet(last, now)) {
            points.forEach(PointInTime::isAlive);
        }
    }

    @Override
    public void close() {
        points.forEach(PointInTime::close);
    }

    private static List<@Nullable Integer> shards(Layout layout) {
        List<@Nullable Integer> shards = new ArrayList<>();
        IntStream.range(0, layout.shards()).forEach(shards::add);
        return layout.sequenced() ? shards : Collections.singletonList(null);
    }
}
