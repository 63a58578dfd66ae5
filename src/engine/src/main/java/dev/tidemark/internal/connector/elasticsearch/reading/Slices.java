package dev.tidemark.internal.connector.elasticsearch.reading;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.spi.source.Batch;
import dev.tidemark.internal.spi.source.Quantiles;
import dev.tidemark.internal.spi.source.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Divides the documents of a query, whenever they are written. The server's own slices divide shards, whatever the query matches in
 * them, so documents that were written together, or lie in one index of many, would all fall into one. Ranges of
 * {@code _seq_no} can be counted beforehand, and are as quick to read, since they follow the order on disk.
 */
public final class Slices {
    /** The default of {@code index.max_slices_per_scroll}. */
    private static final int MOST = 1024;

    /** They cover their documents only if all are read under one snapshot. */
    private static final String GROUP = "all";

    private final Indices indices;
    private final long largest;

    /** @param largest the size of the largest sampled document, or 0 */
    public Slices(Indices indices, long largest) {
        this.indices = indices;
        this.largest = largest;
    }

    public List<Batch> cut(String description, SearchQuery query, long documents, int wanted) {
        int count = (int) Math.max(1, Math.min(Math.min(MOST, wanted), documents));
        List<Source.Bucket> ranges = count == 1 ? List.of() : writeRanges(query, documents, count);
        List<Batch> batches = new ArrayList<>();
        if (ranges.size() <= count / 2 || count == 1) {
            for (int i = 0; i < count; i++) {
                batches.add(batch(
                        description,
                        i,
                        count,
                        new Part(query, null, false, i, count),
                        (documents + count - 1 - i) / count));
            }
            return batches;
        }
        for (Source.Bucket range : ranges) {
            SearchQuery rest = batches.isEmpty() ? query : query.and(writtenFrom(range.from()));
            SearchQuery own = batches.size() == ranges.size() - 1 ? rest : rest.andNot(writtenFrom(range.until()));
            batches.add(batch(description, batches.size(), ranges.size(), Part.of(own), range.documents()));
        }
        return batches;
    }

    private Batch batch(String description, int slice, int slices, Part part, long documents) {
        return new Batch(
                slices == 1 ? description : description + ", slice " + (slice + 1) + " of " + slices,
                documents,
                null,
                null,
                slices == 1 ? null : GROUP,
                Part.stored(List.of(part), largest));
    }

    /** Empty if an index keeps no sequence numbers, which version 9 allows. */
    private List<Source.Bucket> writeRanges(SearchQuery query, long documents, int count) {
        Map<String, Object> span = Map.of("span", Map.of("stats", Map.of("field", SearchQuery.SEQUENCE_NUMBER)));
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
        return SearchQuery.of("range", Map.of(SearchQuery.SEQUENCE_NUMBER, Map.of("gte", number)));
    }
}
