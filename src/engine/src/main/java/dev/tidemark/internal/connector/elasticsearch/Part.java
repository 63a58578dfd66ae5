package dev.tidemark.internal.connector.elasticsearch;

import static java.util.Objects.requireNonNull;

import dev.tidemark.internal.spi.source.Batch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What a batch tells its reader. The query is fixed in the plan, so that batches fit together whatever happens to the
 * mappings in the meantime.
 *
 * @param largest the size of the largest sampled document, or 0
 */
record Part(SearchQuery query, int slice, int slices, long largest) {
    static Part of(Batch batch) {
        Map<String, String> part = batch.part();
        return new Part(
                new SearchQuery(requireNonNull(part.get("query"))),
                Integer.parseInt(part.getOrDefault("slice", "0")),
                Integer.parseInt(part.getOrDefault("slices", "1")),
                Long.parseLong(part.getOrDefault("largest", "0")));
    }

    Map<String, String> stored() {
        return Map.of(
                "query", query.json(),
                "slice", Integer.toString(slice),
                "slices", Integer.toString(slices),
                "largest", Long.toString(largest));
    }

    /** The order within a shard is the cheapest, and in a point in time it stands still. */
    Map<String, Object> search(SearchQuery filter) {
        SearchQuery unscored = filter.and(query).unscored();
        Map<String, Object> search = new HashMap<>(Map.of("query", unscored, "sort", List.of("_shard_doc")));
        if (slices > 1) {
            search.put("slice", Map.of("id", slice, "max", slices));
        }
        return search;
    }
}
