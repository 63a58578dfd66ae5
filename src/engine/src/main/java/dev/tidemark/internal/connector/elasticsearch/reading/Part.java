package dev.tidemark.internal.connector.elasticsearch.reading;

import static java.util.Objects.requireNonNull;

import dev.tidemark.internal.spi.source.Batch;
import dev.tidemark.internal.support.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One search of a batch. The query is fixed in the plan, so that batches fit together whatever happens to the mappings in
 * the meantime.
 *
 * @param shard the number of the one shard of each index to search, or null for all
 * @param oneIndex the query names a single index
 */
public record Part(SearchQuery query, @Nullable Integer shard, boolean oneIndex, int slice, int slices) {
    public record Counted(Part part, long documents) {}

    public static Part of(SearchQuery query) {
        return new Part(query, null, false, 0, 1);
    }

    public static List<Part> in(Batch batch) {
        Map<String, String> part = batch.part();
        if (part.containsKey("parts")) {
            return List.of(Json.read(part.get("parts"), Part[].class));
        }
        // As format 1 has it.
        return List.of(new Part(
                new SearchQuery(requireNonNull(part.get("query"))),
                null,
                false,
                Integer.parseInt(part.getOrDefault("slice", "0")),
                Integer.parseInt(part.getOrDefault("slices", "1"))));
    }

    /** The size of the largest sampled document, or 0. */
    public static long largestIn(Batch batch) {
        return Long.parseLong(batch.part().getOrDefault("largest", "0"));
    }

    public static Map<String, String> stored(List<Part> parts, long largest) {
        return Map.of("parts", Json.write(parts), "largest", Long.toString(largest));
    }

    public Map<String, Object> search(SearchQuery filter) {
        Map<String, Object> search =
                new HashMap<>(Map.of("query", filter.and(query).unscored()));
        if (slices > 1) {
            search.put("slice", Map.of("id", slice, "max", slices));
        }
        return search;
    }

    Part unsliced() {
        return new Part(query, shard, oneIndex, 0, 1);
    }
}
