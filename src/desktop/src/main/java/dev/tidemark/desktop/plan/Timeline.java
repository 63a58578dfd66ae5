package dev.tidemark.desktop.plan;

import dev.tidemark.api.Preview;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Documents by cursor value. Estimates take them as evenly spread within a bucket, and bars never do. */
final class Timeline {
    /** Whole buckets, so its numbers are the source's own counts. */
    record Bar(long from, long until, long before, long read) {
        long documents() {
            return before + read;
        }

        Bar and(Bar next) {
            return new Bar(from, next.until, before + next.before, read + next.read);
        }
    }

    private final List<Preview.Bucket> buckets;

    Timeline(List<Preview.Bucket> buckets) {
        this.buckets = buckets;
    }

    boolean isEmpty() {
        return buckets.isEmpty();
    }

    boolean isTime() {
        return buckets.get(0).from().isTime();
    }

    double start() {
        return (double) buckets.get(0).from().value();
    }

    double end() {
        return (double) buckets.get(buckets.size() - 1).until().value();
    }

    /** The narrow buckets of a run are joined where they lie within one step of the wide ones. */
    List<Bar> bars(double from, double runStart) {
        List<Preview.Bucket> shown = buckets.stream()
                .filter(bucket -> (double) bucket.until().value() > from)
                .toList();
        double step = shown.stream().mapToDouble(Timeline::width).max().orElse(1);
        double origin = shown.stream()
                .filter(bucket -> width(bucket) == step)
                .mapToDouble(bucket -> (double) bucket.from().value())
                .findFirst()
                .orElse(0);
        Map<Long, Bar> bars = new LinkedHashMap<>();
        for (Preview.Bucket bucket : shown) {
            long read = (double) bucket.until().value() > runStart ? bucket.documents() : 0;
            bars.merge(
                    (long) Math.floor(((double) bucket.from().value() - origin) / step),
                    new Bar(bucket.from().value(), bucket.until().value(), bucket.documents() - read, read),
                    Bar::and);
        }
        return List.copyOf(bars.values());
    }

    /** Where the bucket that holds the value begins, or the last bucket if none does. */
    double edgeBefore(double value) {
        return buckets.stream()
                .mapToDouble(bucket -> (double) bucket.from().value())
                .filter(edge -> edge <= value)
                .max()
                .orElse(start());
    }

    double between(double from, double until) {
        double documents = 0;
        for (Preview.Bucket bucket : buckets) {
            double start = (double) bucket.from().value();
            double overlap = Math.min(until, start + width(bucket)) - Math.max(from, start);
            documents += Math.max(0, overlap) / width(bucket) * bucket.documents();
        }
        return documents;
    }

    /** The cursor values that cut all that follows {@code from} into parts with as many documents each. */
    List<Double> cuts(double from, long parts) {
        List<Double> cuts = new ArrayList<>();
        double skipped = between(Double.NEGATIVE_INFINITY, from);
        double share = between(from, Double.POSITIVE_INFINITY) / parts;
        double passed = 0;
        for (Preview.Bucket bucket : buckets) {
            double next = skipped + share * (cuts.size() + 1);
            while (cuts.size() < parts - 1 && next < passed + bucket.documents()) {
                cuts.add(bucket.from().value() + (next - passed) / bucket.documents() * width(bucket));
                next += share;
            }
            passed += (double) bucket.documents();
        }
        return cuts;
    }

    private static double width(Preview.Bucket bucket) {
        return Math.max(
                1, (double) bucket.until().value() - (double) bucket.from().value());
    }
}
