package dev.tidemark.internal.connector.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.spi.source.Quantiles;
import dev.tidemark.internal.spi.source.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Divides documents that no cursor tells apart. The server's own slices divide shards, whatever the query matches in
 * them, so documents that were written together, or lie in one index of many, would all fall into one. Ranges of
 * {@code _seq_no} can be counted beforehand, and are as quick to read, since they follow the order on disk.
 */
final class Slices {
    /** The default of {@code index.max_slices_per_scroll}. */
    private static final int MOST = 1024;

    private static final String WRITE_ORDER = "_seq_no";

    /** @param documents an estimate */
    record Slice(Part part, long documents) {}

    private final Indices indices;
    private final long largest;

    /** @param largest the size of the largest sampled document, or 0 */
    Slices(Indices indices, long largest) {
        this.indices = indices;
        this.largest = largest;
    }

    /** The slices cover the query's documents only within one point in time. */
    List<Slice> cut(SearchQuery query, long documents, int wanted) {
        int count = Math.min(MOST, wanted);
        List<Source.Bucket> ranges = count == 1 ? List.of() : writeRanges(query, documents, count);
        if (ranges.size() <= count / 2 || count == 1) {
            return IntStream.range(0, count)
                    .mapToObj(i -> new Slice(new Part(query, i, count, largest), (documents + count - 1 - i) / count))
                    .toList();
        }
        List<Slice> slices = new ArrayList<>();
        for (Source.Bucket range : ranges) {
            SearchQuery rest = slices.isEmpty() ? query : query.and(writtenFrom(range.from()));
            SearchQuery own = slices.size() == ranges.size() - 1 ? rest : rest.andNot(writtenFrom(range.until()));
            slices.add(new Slice(new Part(own, 0, 1, largest), range.documents()));
        }
        return slices;
    }

    /** Empty if an index keeps no sequence numbers, which version 9 allows. */
    private List<Source.Bucket> writeRanges(SearchQuery query, long documents, int count) {
        Map<String, Object> span = Map.of("span", Map.of("stats", Map.of("field", WRITE_ORDER)));
        try {
            JsonNode stats = indices.search(query, Map.of("size", 0, "track_total_hits", false, "aggs", span))
                    .at("/aggregations/span");
            return Quantiles.cut(
                    stats.path("min").asLong(),
                    stats.path("max").asLong() + 1,
                    documents,
                    count,
                    (from, until) -> indices.count(query.and(writtenFrom(from)).andNot(writtenFrom(until))));
        } catch (TidemarkException refused) {
            if (refused.kind() == TidemarkException.Kind.NEEDS_FIX) {
                return List.of();
            }
            throw refused;
        }
    }

    private static SearchQuery writtenFrom(long number) {
        return SearchQuery.of("range", Map.of(WRITE_ORDER, Map.of("gte", number)));
    }
}
