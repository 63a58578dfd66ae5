package dev.tidemark.internal.connector.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.internal.support.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What an export names: indices, the query that narrows them, and fields beyond their {@code _source}. */
record Indices(Cluster cluster, String names, SearchQuery filter, ExtraFields extras) {
    Indices(Cluster cluster, String names) {
        this(cluster, names, SearchQuery.ALL, ExtraFields.NONE);
    }

    String path(String endpoint) {
        return Call.segment(names) + endpoint;
    }

    long count(SearchQuery query) {
        return search(query, Map.of("size", 0, "track_total_hits", true))
                .at("/hits/total/value")
                .asLong();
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
    JsonNode capabilities(String fields) {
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
