package dev.tidemark.internal.connector.elasticsearch;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.collect.Iterables;
import dev.tidemark.internal.connector.elasticsearch.client.Call;
import dev.tidemark.internal.connector.elasticsearch.client.Cluster;
import dev.tidemark.internal.connector.elasticsearch.client.Product;
import dev.tidemark.internal.connector.elasticsearch.client.SearchSettings;
import dev.tidemark.internal.connector.elasticsearch.reading.Indices;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.spi.source.Catalog;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.support.Retries;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The indices, aliases and data streams that a role may read, but for hidden ones and those of the system. */
public final class ElasticsearchCatalog implements Catalog {
    private static final int COUNTS_PER_CALL = 100;
    private static final Map<String, String> KINDS =
            Map.of("indices", "index", "aliases", "alias", "data_streams", "data stream");

    private final Cluster cluster;

    public ElasticsearchCatalog(SearchSettings.Server server, Secrets secrets, Retries retries) {
        this.cluster = new Cluster(server, secrets, retries);
    }

    @Override
    public List<Entry> list() {
        SortedMap<String, String> kinds = kinds();
        List<Entry> entries = new ArrayList<>();
        for (List<String> names : Iterables.partition(kinds.keySet(), COUNTS_PER_CALL)) {
            JsonNode counts = counts(names);
            for (int i = 0; i < names.size(); i++) {
                entries.add(new Entry(names.get(i), requireNonNull(kinds.get(names.get(i))), total(counts.path(i))));
            }
        }
        return entries;
    }

    /** An alias only shows the documents of indices again. */
    @Override
    public List<Entry> whole() {
        return DatedIndices.folded(
                list().stream().filter(entry -> !entry.kind().equals("alias")).toList());
    }

    @Override
    public @Nullable Long count(String name) {
        JsonNode reply = counts(List.of(name)).path(0);
        return reply.at("/error/type").asText().equals("index_not_found_exception") ? (Long) 0L : total(reply);
    }

    @Override
    public void close() {
        cluster.close();
    }

    private SortedMap<String, String> kinds() {
        if (cluster.product() == Product.ELASTICSEARCH && isOpenSearch()) {
            throw cluster.wrongType();
        }
        SortedMap<String, String> kinds = cluster.ifAllowed(Call.get("/_resolve/index/*"))
                .map(this::kinds)
                .orElseGet(this::searchableIndices);
        kinds.keySet().removeIf(name -> name.startsWith("."));
        return kinds;
    }

    private boolean isOpenSearch() {
        return cluster.ifPossible(Call.get("/"))
                .filter(about -> about.at("/version/distribution").asText().equals("opensearch"))
                .isPresent();
    }

    private SortedMap<String, String> kinds(JsonNode resolved) {
        if (!resolved.has("indices")) {
            throw cluster.notElasticsearch("with no list of indices");
        }
        SortedMap<String, String> kinds = new TreeMap<>();
        KINDS.forEach((section, kind) -> resolved.path(section)
                .forEach(entry -> kinds.put(entry.path("name").asText(), kind)));
        return kinds;
    }

    /** On version 7, a role with no privilege but {@code read} may not resolve names. */
    private SortedMap<String, String> searchableIndices() {
        SortedMap<String, String> kinds = new TreeMap<>();
        new Indices(cluster, "*")
                .capabilities("_id")
                .path("indices")
                .forEach(name -> kinds.put(name.asText(), "index"));
        return kinds;
    }

    /** By searching, since the statistics need another privilege, count nested documents and ignore an alias's filter. */
    private JsonNode counts(List<String> names) {
        String searches = names.stream()
                .map(name -> Json.write(Map.of("index", name)) + "\n{\"size\":0,\"track_total_hits\":true}\n")
                .collect(joining());
        return cluster.ifAllowed(Call.of("POST", "/_msearch", searches))
                .orElse(MissingNode.getInstance())
                .path("responses");
    }

    private static @Nullable Long total(JsonNode reply) {
        JsonNode total = reply.at("/hits/total/value");
        return total.isNumber() && reply.at("/_shards/failed").asInt() == 0 ? total.asLong() : null;
    }
}
