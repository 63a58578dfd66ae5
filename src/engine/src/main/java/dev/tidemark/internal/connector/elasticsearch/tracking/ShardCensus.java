package dev.tidemark.internal.connector.elasticsearch.tracking;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.internal.connector.elasticsearch.reading.ClusterView;
import dev.tidemark.internal.connector.elasticsearch.reading.Indices;
import dev.tidemark.internal.connector.elasticsearch.reading.SearchQuery;
import dev.tidemark.internal.support.Workers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** What each shard of a view holds, from one search for each shard number. It fetches no document. */
final class ShardCensus {
    static final Map<String, Object> NEWEST = Map.of(
            "newest",
            Map.of(
                    "top_hits",
                    Map.of(
                            "size",
                            1,
                            "sort",
                            List.of(Map.of(SearchQuery.SEQUENCE_NUMBER, "desc")),
                            "_source",
                            false,
                            "seq_no_primary_term",
                            true)));

    private final Map<String, SortedMap<Integer, JsonNode>> shards = new HashMap<>();
    private final boolean filtered;

    /** @param range the documents that the table is to hold, of those that match the export's query */
    ShardCensus(ClusterView view, SearchQuery range) {
        Indices indices = view.indices();
        Map<String, Object> measures = new HashMap<>(view.layout().sequenced() ? NEWEST : Map.of());
        // Each filter costs the server a step for every document.
        this.filtered = !indices.filter().and(range).equals(SearchQuery.ALL);
        if (filtered) {
            measures.put(
                    "matching", Map.of("filter", indices.filter(), "aggs", Map.of("inRange", Map.of("filter", range))));
        }
        List<Map<String, JsonNode>> found = Workers.map(
                "counter",
                ClusterView.SEARCHES_AT_ONCE,
                view.targets(null),
                target -> indices.byIndex(target, view.layout(), SearchQuery.ALL, measures));
        for (int shard = 0; shard < found.size(); shard++) {
            for (Map.Entry<String, JsonNode> index : found.get(shard).entrySet()) {
                shards.computeIfAbsent(index.getKey(), unused -> new TreeMap<>())
                        .put(shard, index.getValue());
            }
        }
    }

    /** @param bucket with {@link #NEWEST} */
    static ShardDiff.Head head(JsonNode bucket) {
        JsonNode newest = bucket.at("/newest/hits/hits/0");
        return new ShardDiff.Head(
                bucket.path("doc_count").asLong(),
                newest.path(SearchQuery.SEQUENCE_NUMBER).asLong(),
                newest.path("_primary_term").asLong());
    }

    /** By shard number. Empty shards are left out. */
    SortedMap<Integer, ShardDiff.Head> heads(String index) {
        SortedMap<Integer, ShardDiff.Head> heads = new TreeMap<>();
        of(index).forEach((shard, bucket) -> heads.put(shard, head(bucket)));
        return heads;
    }

    /** Those that the table is to hold. */
    long documents(String index) {
        return sum(index, "/matching/inRange/doc_count");
    }

    long outOfRange(String index) {
        return sum(index, "/matching/doc_count") - documents(index);
    }

    private long sum(String index, String pointer) {
        return of(index).values().stream()
                .mapToLong(
                        bucket -> bucket.at(filtered ? pointer : "/doc_count").asLong())
                .sum();
    }

    private Map<Integer, JsonNode> of(String index) {
        return shards.getOrDefault(index, new TreeMap<>());
    }
}
