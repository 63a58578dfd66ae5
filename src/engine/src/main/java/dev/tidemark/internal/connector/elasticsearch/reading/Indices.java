package dev.tidemark.internal.connector.elasticsearch.reading;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.internal.connector.elasticsearch.client.Call;
import dev.tidemark.internal.connector.elasticsearch.client.Cluster;
import dev.tidemark.internal.connector.elasticsearch.client.Rejection;
import dev.tidemark.internal.connector.elasticsearch.mapping.ExtraFields;
import dev.tidemark.internal.support.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What an export names: indices, the query that narrows them, and fields beyond their {@code _source}. */
public record Indices(Cluster cluster, String names, SearchQuery filter, ExtraFields extras) {
    private static final Map<String, Object> COUNTING = Map.of("size", 0, "track_total_hits", true);

    /** Room for the indices that were made since a layout was loaded. */
    private static final int NEWCOMERS = 1_000;

    public Indices(Cluster cluster, String names) {
        this(cluster, names, SearchQuery.ALL, ExtraFields.NONE);
    }

    String path(String endpoint) {
        return Call.segment(names) + endpoint;
    }

    /** Only searches and field capabilities reach into another cluster. */
    boolean areRemote() {
        return names.matches("(?s)(.*,)?[^,<]+:.*");
    }

    /** Whether the name is that of one index, or of an alias for one, and not of a series from which indices expire. */
    public boolean nameOneIndex(Layout layout) {
        return !names.matches("(?s).*[*,<].*")
                && layout.identities().size() == 1
                && !layout.identities().firstKey().contains(".ds-");
    }

    public long count(SearchQuery query) {
        return search(query, COUNTING).at("/hits/total/value").asLong();
    }

    public long count(SearchTarget target, SearchQuery query) {
        Map<String, Object> body = new HashMap<>(COUNTING);
        body.put("query", filter.and(query));
        return search(target, body).at("/hits/total/value").asLong();
    }

    /** Over the query's documents, whether or not they match the export's own. */
    public JsonNode aggregate(SearchTarget target, SearchQuery query, Map<String, Object> aggregations) {
        return search(target, Map.of("size", 0, "track_total_hits", false, "query", query, "aggs", aggregations))
                .path("aggregations");
    }

    /** The same for each index that has any of those documents. */
    public Map<String, JsonNode> byIndex(
            SearchTarget target, Layout layout, SearchQuery query, Map<String, Object> measures) {
        Map<String, Object> terms =
                Map.of("field", "_index", "size", layout.identities().size() + NEWCOMERS);
        JsonNode found = aggregate(target, query, Map.of("indices", Map.of("terms", terms, "aggs", measures)));
        Map<String, JsonNode> buckets = new HashMap<>();
        found.at("/indices/buckets")
                .forEach(bucket -> buckets.put(bucket.path("key").asText(), bucket));
        return buckets;
    }

    JsonNode search(SearchTarget target, Map<String, Object> request) {
        return cluster.call(() -> {
            Map<String, Object> body = new HashMap<>(request);
            body.putAll(target.options());
            try {
                JsonNode reply = cluster.json(Call.of("POST", target.path(), Json.write(body)));
                Rejection.requireComplete(reply);
                target.answered(reply);
                return reply;
            } catch (Rejection rejection) {
                target.rejected(rejection);
                throw rejection;
            }
        });
    }

    JsonNode search(SearchQuery query, Map<String, Object> options) {
        return cluster.call(() -> {
            JsonNode reply = attempt(query, options, false);
            requireComplete(reply);
            return reply;
        });
    }

    /**
     * The first few hits, or fewer if an index allows no more.
     *
     * @param excused indices that the query leaves out, but whose shards may still fail on the sort
     */
    JsonNode hits(SearchQuery query, Map<String, Object> options, int size, Set<String> excused) {
        Map<String, Object> sized = new HashMap<>(options);
        sized.put("size", size);
        return cluster.call(() -> {
            try {
                JsonNode reply = attempt(query, sized, !excused.isEmpty());
                List<String> failed = reply.at("/_shards/failures").findValuesAsText("index");
                if (failed.isEmpty() || !excused.containsAll(failed)) {
                    requireComplete(reply);
                }
                return reply.at("/hits/hits");
            } catch (Rejection rejection) {
                if (rejection.resultWindow() < size) {
                    return hits(query, options, rejection.resultWindow(), excused);
                }
                throw rejection;
            }
        });
    }

    /** The types of fields by index. Unlike the mapping, it needs no privilege beyond {@code read}. */
    public JsonNode capabilities(String fields) {
        String target = path("/_field_caps?fields=") + Call.segment(fields).substring(1);
        return cluster.call(() -> {
            JsonNode reply = cluster.json(Call.get(target + (fields.equals("*") ? "" : "&include_unmapped=true")));
            if (reply.has("failures")) {
                throw Rejection.of(200, reply.path("failures"));
            } else if (!reply.has("indices")) {
                throw cluster.notElasticsearch("with no list of indices");
            } else if (reply.path("indices").isEmpty()) {
                throw cluster.missing(names);
            }
            return reply;
        });
    }

    void requireComplete(JsonNode reply) {
        if (!reply.has("_shards")) {
            throw cluster.notElasticsearch("a search with no account of its shards");
        }
        Rejection.requireComplete(reply);
        // A pattern that matches nothing is no error to the server, but it is a misspelling or a missing privilege.
        if (reply.at("/_shards/total").asInt() == 0) {
            throw cluster.missing(names);
        }
    }

    private JsonNode attempt(SearchQuery query, Map<String, Object> options, boolean partial) {
        Map<String, Object> body = new HashMap<>(options);
        body.put("query", filter.and(query));
        return cluster.json(
                Call.of("POST", path("/_search?allow_partial_search_results=" + partial), Json.write(body)));
    }
}
