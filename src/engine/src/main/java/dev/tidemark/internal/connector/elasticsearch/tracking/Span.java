package dev.tidemark.internal.connector.elasticsearch.tracking;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.internal.connector.elasticsearch.reading.SearchQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A range of a shard's sequence numbers that has holes. Most holes are writes that were overwritten or deleted, but one
 * can also be a write that has its number and is not searchable yet. While count and sum stay, none has filled.
 *
 * @param until exclusive
 * @param seen the epoch second in which the holes were first seen
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
@JsonPropertyOrder({"from", "until", "count", "sum", "seen"})
record Span(long from, long until, long count, long sum, long seen) {
    static final Map<String, Object> SUM = Map.of("sum", Map.of("sum", Map.of("field", SearchQuery.SEQUENCE_NUMBER)));

    private static final int BUCKETS = 1_024;
    private static final int MOST = 32;

    /** The aggregation whose buckets {@link #withHoles} reads. */
    static Map<String, Object> histogram(long from, long until) {
        Map<String, Object> buckets =
                Map.of("field", SearchQuery.SEQUENCE_NUMBER, "interval", width(from, until), "min_doc_count", 1);
        return Map.of(
                "filter",
                SearchQuery.written(from, until),
                "aggs",
                Map.of("buckets", Map.of("histogram", buckets, "aggs", SUM)));
    }

    /** A few spans that cover all holes in the range, as closely as so few can. */
    static List<Span> withHoles(long from, long until, JsonNode histogram, long seen) {
        long width = width(from, until);
        List<Span> spans = new ArrayList<>();
        long next = from;
        for (JsonNode bucket : histogram.at("/buckets/buckets")) {
            long key = bucket.path("key").asLong();
            spans.add(new Span(next, Math.max(from, key), 0, 0, seen));
            next = Math.min(until, key + width);
            spans.add(new Span(Math.max(from, key), next, 0, 0, seen).measured(bucket));
        }
        spans.add(new Span(next, until, 0, 0, seen));
        spans.removeIf(Span::full);
        while (spans.size() > MOST) {
            int closest = 0;
            for (int i = 1; i < spans.size() - 1; i++) {
                closest = gapAfter(spans, i) < gapAfter(spans, closest) ? i : closest;
            }
            spans.set(closest, spans.get(closest).joined(spans.remove(closest + 1)));
        }
        return spans;
    }

    SearchQuery query() {
        return SearchQuery.written(from, until);
    }

    boolean full() {
        return count >= until - from;
    }

    /** @param bucket has the range's documents and their {@link #SUM} */
    Span measured(JsonNode bucket) {
        return new Span(
                from,
                until,
                bucket.path("doc_count").asLong(),
                bucket.at("/sum/value").asLong(),
                seen);
    }

    /** Every number between the two is a document's. */
    private Span joined(Span next) {
        long between = next.from - until;
        return new Span(
                from,
                next.until,
                count + between + next.count,
                sum + between * (until + next.from - 1) / 2 + next.sum,
                seen);
    }

    private static long gapAfter(List<Span> spans, int i) {
        return spans.get(i + 1).from - spans.get(i).until;
    }

    private static long width(long from, long until) {
        return Math.max(1, (until - from + BUCKETS - 1) / BUCKETS);
    }
}
