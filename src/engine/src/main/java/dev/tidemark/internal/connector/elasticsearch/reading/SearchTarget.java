package dev.tidemark.internal.connector.elasticsearch.reading;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.internal.connector.elasticsearch.client.Rejection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where a search goes: to a point in time, or to the indices as they are. */
public interface SearchTarget {
    String path();

    /** What every request has to say about the target. */
    Map<String, Object> options();

    /** A sort in which no two hits tie. */
    List<String> order(boolean oneIndex);

    default void answered(JsonNode head) {}

    /** May throw something more telling. */
    default void rejected(Rejection rejection) {}

    /**
     * The indices as they are.
     *
     * @param shard the one shard of each index to search, or null for all
     */
    record Live(Indices indices, @Nullable Integer shard) implements SearchTarget {
        @Override
        public String path() {
            return indices.path("/_search?allow_partial_search_results=false")
                    + indices.cluster().preference(shard);
        }

        @Override
        public Map<String, Object> options() {
            return Map.of();
        }

        /** A merge renumbers documents, while an edit only moves one to the end. Sequence numbers tie after a shrink. */
        @Override
        public List<String> order(boolean oneIndex) {
            return oneIndex
                    ? List.of(SearchQuery.SEQUENCE_NUMBER, "_doc")
                    : List.of("_index", SearchQuery.SEQUENCE_NUMBER, "_doc");
        }
    }
}
