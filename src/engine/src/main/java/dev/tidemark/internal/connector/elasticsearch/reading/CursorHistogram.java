package dev.tidemark.internal.connector.elasticsearch.reading;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.math.LongMath;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.spi.source.Extent;
import dev.tidemark.internal.spi.source.Grid;
import dev.tidemark.internal.support.Workers;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Counts a view's documents by ranges of the cursor. A document with several values counts in the range of each. */
public record CursorHistogram(ClusterView view, CursorField field) {
    private static final int SAMPLE = 1_000;

    /** Whether every index maps the cursor as a date, or every index as a whole number. */
    public static boolean fits(CursorField field) {
        return field.isUsable() && field.foreign().isEmpty() && field.misread().isEmpty() && field.isExact();
    }

    /** Empty if no document has a cursor. */
    public Optional<Grid> grid(SearchQuery documents, int cells) {
        // An aggregation tells no times apart within a millisecond.
        boolean time = field.cursor().kind() == CursorKind.TIMESTAMP;
        long unit = time ? 1_000 : field.scale().step();
        Map<String, Object> value =
                time ? Map.of("field", field.name(), "format", "epoch_millis") : Map.of("field", field.name());
        Map<String, Object> options =
                Map.of("track_total_hits", false, "stored_fields", "_none_", "docvalue_fields", List.of(value));
        Scale scale = field.scale();
        List<Long> sample = view.indices()
                .hits(documents.shuffled(), options, SAMPLE, Set.of())
                .valueStream()
                .map(hit -> hit.path("fields").path(field.name()).path(0))
                .filter(JsonNode::isValueNode)
                .map(number -> LongMath.saturatedMultiply(new BigDecimal(number.asText()).longValue(), unit))
                .filter(position -> scale.tick(position) > scale.least() && scale.tick(position) < scale.greatest())
                .toList();
        return Grid.over(sample, cells, unit);
    }

    /** For each cell. */
    public List<Long> count(SearchQuery documents, Grid grid) {
        List<Map<String, Object>> ranges =
                grid.cells().stream().map(cell -> bounds(cell, "from", "to")).toList();
        Map<String, Object> aggregation = new HashMap<>(Map.of("field", field.name(), "ranges", ranges));
        if (field.cursor().kind() == CursorKind.TIMESTAMP) {
            aggregation.put("format", field.scale().format());
        }
        if (field.types().contains("date_nanos")) {
            // OpenSearch 2.19 takes nanoseconds for milliseconds on its quick way, which a value for the missing turns
            // off.
            aggregation.put("missing", Instant.EPOCH.toString());
        }
        String type = field.cursor().kind() == CursorKind.TIMESTAMP ? "date_range" : "range";
        Indices indices = view.indices();
        List<long[]> shards = Workers.map(
                "counter",
                ClusterView.SEARCHES_AT_ONCE,
                view.targets(null),
                target -> indices.aggregate(
                                target, indices.filter().and(documents), Map.of("ranges", Map.of(type, aggregation)))
                        .at("/ranges/buckets")
                        .valueStream()
                        .mapToLong(bucket -> bucket.path("doc_count").asLong())
                        .toArray());
        return IntStream.range(0, ranges.size())
                .mapToObj(i -> shards.stream()
                        .mapToLong(counts -> i < counts.length ? counts[i] : 0)
                        .sum())
                .toList();
    }

    /** @param ranges at least one, with the edges of cells */
    public SearchQuery within(List<Extent.Cursors> ranges) {
        return SearchQuery.anyOf(ranges.stream()
                .map(range -> {
                    Map<String, Object> bounds = bounds(range, "gte", "lt");
                    bounds.put("format", field.scale().format());
                    return SearchQuery.of("range", Map.of(field.name(), bounds));
                })
                .toList());
    }

    private Map<String, Object> bounds(Extent.Cursors range, String lower, String upper) {
        Map<String, Object> bounds = new HashMap<>();
        if (range.from() != Long.MIN_VALUE) {
            bounds.put(lower, field.scale().bound(field.scale().tick(range.from())));
        }
        if (range.until() != Long.MAX_VALUE) {
            bounds.put(upper, field.scale().bound(field.scale().tick(range.until())));
        }
        return bounds;
    }
}
