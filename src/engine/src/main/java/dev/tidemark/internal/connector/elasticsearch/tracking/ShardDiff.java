package dev.tidemark.internal.connector.elasticsearch.tracking;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.internal.connector.elasticsearch.reading.ClusterView;
import dev.tidemark.internal.connector.elasticsearch.reading.Indices;
import dev.tidemark.internal.connector.elasticsearch.reading.SearchQuery;
import dev.tidemark.internal.connector.elasticsearch.reading.SearchTarget;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the sequence numbers under which a shard has documents that it did not have when it was last read. */
final class ShardDiff {
    /** No write is taken to be overtaken by more later ones than this before it can be searched. */
    private static final long DEPTH = 100_000;

    /** No write is taken to need longer than this, from getting its number to waiting for the next refresh. */
    private static final long IN_FLIGHT_SECONDS = Duration.ofMinutes(1).toSeconds();

    private static final long LONGEST_WATCH_SECONDS = Duration.ofDays(1).toSeconds();
    private static final int MOST_SPANS = 96;

    /** A shard's documents, whatever the export's query, and the newest of them. */
    record Head(long documents, long newest, long term) {}

    /**
     * @param least no changed document has a lower number
     * @param changed ranges of numbers
     */
    record Result(ShardMark mark, long least, List<SearchQuery> changed) {}

    /** @param older the documents that the search left out for their low numbers */
    private record Measures(JsonNode aggregations, long older) {
        /** Of a filter that takes all numbers up to some. */
        long count(String filter) {
            return older + aggregations.path(filter).path("doc_count").asLong();
        }
    }

    private final Indices indices;
    private final boolean tellsRestores;
    private final boolean standsStill;
    private final long now;

    ShardDiff(ClusterView view, Instant now) {
        this.indices = view.indices();
        this.tellsRestores = view.layout().tellsRestores();
        this.standsStill = view.standsStill();
        this.now = now.getEpochSecond();
    }

    /** @param old null if the shard is to be read whole */
    Result compare(SearchTarget shard, String index, Head head, @Nullable ShardMark old) {
        if (old == null) {
            return whole(shard, index, head);
        } else if (old.spans().isEmpty() && head.equals(new Head(old.documents(), old.ceiling(), old.term()))) {
            return new Result(old, 0, List.of());
        }
        // A span that reaches past the newest document is measured anew.
        long unwatched = old.spans().stream()
                .filter(span -> span.until() > head.newest())
                .mapToLong(Span::from)
                .findFirst()
                .orElse(old.ceiling() + 1);
        Map<String, Object> more = new HashMap<>(Map.of(
                "belowOld", Map.of("filter", SearchQuery.written(0, old.ceiling())),
                "witness",
                        Map.of(
                                "filter",
                                SearchQuery.written(old.ceiling(), old.ceiling() + 1),
                                "aggs",
                                ShardCensus.NEWEST)));
        if (!old.spans().isEmpty()) {
            List<Map<String, Long>> ranges = old.spans().stream()
                    .map(span -> Map.of("from", span.from(), "to", span.until()))
                    .toList();
            more.put(
                    "spans",
                    Map.of("range", Map.of("field", SearchQuery.SEQUENCE_NUMBER, "ranges", ranges), "aggs", Span.SUM));
        }
        long floor = old.spans().stream().mapToLong(Span::from).min().orElse(old.ceiling());
        Measures found = measure(shard, index, head, unwatched, floor, more);

        List<SearchQuery> changed = new ArrayList<>();
        List<Span> watched = new ArrayList<>();
        long least = old.ceiling() + 1;
        long settled = found.count("belowOld");
        for (int i = 0; i < old.spans().size(); i++) {
            Span span = old.spans()
                    .get(i)
                    .measured(found.aggregations().at("/spans/buckets").path(i));
            settled -= span.count();
            if (span.count() > 0 && !span.equals(old.spans().get(i))) {
                changed.add(span.query());
                least = Math.min(least, span.from());
            }
            if (span.until() <= head.newest() && !span.full() && mayStillFill(span, old, head)) {
                watched.add(span);
            }
        }
        if (settled > old.settled()
                || turnedBack(old, head, found.aggregations().path("witness"))) {
            return whole(shard, index, head);
        } else if (head.newest() > old.ceiling()) {
            changed.add(SearchQuery.written(old.ceiling() + 1, head.newest() + 1));
        }
        return new Result(
                mark(head, found, unwatched, watched, head.newest() == old.ceiling() ? old.seen() : now),
                least,
                changed);
    }

    /**
     * A failover drops the writes that only the old primary had, and a restore all since its snapshot. Both begin a new
     * term and give out the dropped numbers again. If the newest document that was read is still there, neither has
     * reached below it.
     */
    private boolean turnedBack(ShardMark old, Head head, JsonNode witness) {
        if (witness.path("doc_count").asLong() > 0) {
            return ShardCensus.head(witness).term() != old.term();
        }
        return head.term() > old.term() || (head.newest() < old.ceiling() && !tellsRestores);
    }

    /** A ceiling that has risen since the last run proves a refresh since then, which showed every finished write. */
    private boolean mayStillFill(Span span, ShardMark old, Head head) {
        boolean refreshed = head.newest() > old.ceiling() && old.seen() > span.seen() + IN_FLIGHT_SECONDS;
        return !refreshed && span.until() > head.newest() - DEPTH && now < span.seen() + LONGEST_WATCH_SECONDS;
    }

    private Result whole(SearchTarget shard, String index, Head head) {
        ShardMark mark = head.documents() == head.newest() + 1
                ? new ShardMark(head.newest(), head.term(), head.newest(), now, List.of())
                : mark(head, measure(shard, index, head, 0, head.newest(), Map.of()), 0, List.of(), now);
        return new Result(mark, 0, List.of(SearchQuery.written(0, head.newest() + 1)));
    }

    /** @param floor the further aggregations need no more than the number of the documents below it */
    private Measures measure(
            SearchTarget shard, String index, Head head, long unwatched, long floor, Map<String, Object> more) {
        // Only where the shard stands still does its head tell how many those are.
        long from = standsStill ? Math.min(floor, watchFrom(unwatched, head)) : 0;
        Map<String, Object> aggregations = new HashMap<>(more);
        aggregations.put("below", Map.of("filter", SearchQuery.written(0, head.newest())));
        aggregations.put("holes", Span.histogram(watchFrom(unwatched, head), head.newest()));
        aggregations.put("all", Map.of("filter", SearchQuery.ALL));
        JsonNode found = indices.aggregate(
                shard,
                SearchQuery.inIndices(List.of(index)).and(SearchQuery.written(from, Long.MAX_VALUE)),
                aggregations);
        return new Measures(
                found,
                from == 0 ? 0 : head.documents() - found.at("/all/doc_count").asLong());
    }

    private ShardMark mark(Head head, Measures found, long unwatched, List<Span> watched, long seen) {
        List<Span> spans = new ArrayList<>(watched);
        spans.addAll(Span.withHoles(
                watchFrom(unwatched, head), head.newest(), found.aggregations().path("holes"), now));
        spans = spans.subList(Math.max(0, spans.size() - MOST_SPANS), spans.size());
        long settled =
                found.count("below") - spans.stream().mapToLong(Span::count).sum();
        return new ShardMark(head.newest(), head.term(), settled, seen, List.copyOf(spans));
    }

    private static long watchFrom(long unwatched, Head head) {
        return Math.min(head.newest(), Math.max(unwatched, head.newest() - DEPTH));
    }
}
