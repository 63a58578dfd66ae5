package dev.tidemark.internal.spi.source;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Cuts a range of positions into parts with similar numbers of documents, by asking the source for counts. */
public final class Quantiles {
    private static final double TOLERANCE = 0.05;

    /** Counts documents from a position, inclusive, to another, exclusive. */
    public interface Counter {
        long count(long from, long until);
    }

    /** Documents before each position that was probed. Every probe counts only the gap that it halves. */
    private final NavigableMap<Long, Long> before = new TreeMap<>();

    private final Counter counter;

    private Quantiles(Counter counter) {
        this.counter = counter;
    }

    /**
     * At most {@code parts} adjoining ranges. There are fewer, and one is large, where many documents share a position.
     *
     * @param total the number of documents from {@code from} to {@code until}
     */
    public static List<Source.Bucket> cut(long from, long until, long total, int parts, Counter counter) {
        Quantiles quantiles = new Quantiles(counter);
        quantiles.before.put(from, 0L);
        quantiles.before.put(until, total);
        double share = (double) total / parts;
        List<Source.Bucket> ranges = new ArrayList<>();
        Map.Entry<Long, Long> start = Map.entry(from, 0L);
        for (int part = 1; part < parts; part++) {
            Map.Entry<Long, Long> edge = quantiles.edge(start, share * part, Math.max(0.5, share * TOLERANCE));
            if (edge.getValue() > start.getValue() && edge.getValue() < total) {
                ranges.add(new Source.Bucket(start.getKey(), edge.getKey(), edge.getValue() - start.getValue()));
                start = edge;
            }
        }
        ranges.add(new Source.Bucket(start.getKey(), until, total - start.getValue()));
        return ranges;
    }

    private Map.Entry<Long, Long> edge(Map.Entry<Long, Long> start, double target, double tolerance) {
        Map.Entry<Long, Long> low = start;
        Map.Entry<Long, Long> high = start;
        for (Map.Entry<Long, Long> probe : before.tailMap(start.getKey(), true).entrySet()) {
            low = high;
            high = Map.entry(probe.getKey(), probe.getValue());
            if (probe.getValue() >= target) {
                break;
            }
        }
        for (boolean interpolate = true; ; interpolate = !interpolate) {
            Map.Entry<Long, Long> nearer = target - low.getValue() <= high.getValue() - target ? low : high;
            if (Math.abs(nearer.getValue() - target) <= tolerance || low.getKey() >= high.getKey() - 1) {
                return nearer;
            }
            // Interpolating finds the edge at once in even data; halving in turn bounds the steps in skewed data.
            double fraction = interpolate ? (target - low.getValue()) / (high.getValue() - low.getValue()) : 0.5;
            long middle = between(low.getKey(), high.getKey(), fraction);
            long count = Math.min(high.getValue(), low.getValue() + counter.count(low.getKey(), middle));
            before.put(middle, count);
            if (count < target) {
                low = Map.entry(middle, count);
            } else {
                high = Map.entry(middle, count);
            }
        }
    }

    private static long between(long low, long high, double fraction) {
        BigDecimal span = BigDecimal.valueOf(high).subtract(BigDecimal.valueOf(low));
        long position = span.multiply(BigDecimal.valueOf(fraction))
                .add(BigDecimal.valueOf(low))
                .longValue();
        return Math.max(low + 1, Math.min(high - 1, position));
    }
}
