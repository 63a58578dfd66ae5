package dev.tidemark.internal.connector.elasticsearch.reading;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.tidemark.internal.connector.elasticsearch.client.Call;
import dev.tidemark.internal.connector.elasticsearch.client.Cluster;
import dev.tidemark.internal.connector.elasticsearch.client.Rejection;
import dev.tidemark.internal.support.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The indices that an export's names stand for at one moment.
 *
 * @param identities by name. One changes when its index is rebuilt or restored
 * @param shards the most that any index has, or 0 if they cannot be read shard by shard in the order of their writes
 * @param tellsRestores whether an identity changes even when a snapshot is restored over the closed index
 */
public record Layout(SortedMap<String, String> identities, int shards, boolean tellsRestores) {
    private static final String SETTINGS =
            "/_settings/index.uuid,index.history.uuid,index.frozen,index.store.snapshot.partial,"
                    + "index.disable_sequence_numbers?flat_settings=true";

    /** A server that heeds the preference finds no shard of this number. */
    private static final int NO_SUCH_SHARD = 1_000_000;

    public static Layout load(Indices indices) {
        List<String> names = indices.capabilities("_id")
                .path("indices")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
        JsonNode settings = indices.areRemote()
                ? MissingNode.getInstance()
                : indices.cluster().ifPossible(Call.get(indices.path(SETTINGS))).orElse(MissingNode.getInstance());
        boolean visible = names.stream()
                .allMatch(name -> settings.path(name).at("/settings/index.uuid").isTextual());
        Map<String, String> uuids = visible ? Map.of() : uuidsFromFailures(indices);
        boolean sequenced = !indices.areRemote()
                && settings.findValuesAsText("index.disable_sequence_numbers").stream()
                        .noneMatch("true"::equals)
                && withShard(indices, NO_SUCH_SHARD) == 0;
        int searched = sequenced ? withShard(indices, 0) : -1;
        int shards = searched > 0 ? 1 : 0;
        while (shards > 0 && withShard(indices, shards) > 0) {
            shards++;
        }
        SortedMap<String, String> identities = new TreeMap<>();
        for (String name : names) {
            JsonNode own = settings.path(name).path("settings");
            // Searches pass over a frozen index, which must not look like one whose documents were deleted.
            boolean frozen = own.path("index.frozen").asBoolean()
                    ? !own.has("index.store.snapshot.partial")
                    : searched > 0 && searched < names.size() && !uuids.isEmpty() && !uuids.containsKey(name);
            if (!frozen) {
                identities.put(
                        name,
                        own.path("index.uuid").asText(uuids.getOrDefault(name, "unknown"))
                                + own.path("index.history.uuid").asText(""));
            }
        }
        return new Layout(identities, shards, visible);
    }

    public boolean sequenced() {
        return shards > 0;
    }

    /** How many indices have a shard of this number, or -1 if the server refuses the preference or sequence numbers. */
    private static int withShard(Indices indices, int shard) {
        String probe = Json.write(Map.of(
                "size",
                1,
                "_source",
                false,
                "track_total_hits",
                false,
                "terminate_after",
                1,
                "query",
                SearchQuery.written(0, Long.MAX_VALUE),
                "sort",
                List.of(SearchQuery.SEQUENCE_NUMBER)));
        Cluster cluster = indices.cluster();
        return cluster.call(() -> {
            try {
                return cluster.json(Call.of("POST", new SearchTarget.Live(indices, shard).path(), probe))
                        .at("/_shards/total")
                        .asInt(-1);
            } catch (Rejection rejection) {
                if (rejection.status() != 400) {
                    throw rejection;
                }
                return cluster.dropsPreference(rejection) ? withShard(indices, shard) : -1;
            }
        });
    }

    /** A role with only {@code read} may not see settings, but the refusal of a malformed query names each index's UUID. */
    private static Map<String, String> uuidsFromFailures(Indices indices) {
        String malformed = Json.write(Map.of("size", 0, "query", SearchQuery.of("query_string", Map.of("query", "("))));
        Cluster cluster = indices.cluster();
        return cluster.call(() -> {
            JsonNode reply;
            try {
                reply = cluster.json(
                        Call.of("POST", indices.path("/_search?pre_filter_shard_size=" + NO_SUCH_SHARD), malformed));
            } catch (Rejection rejection) {
                if (rejection.status() != 400) {
                    throw rejection;
                }
                reply = rejection.body();
            }
            Map<String, String> uuids = new HashMap<>();
            for (JsonNode failure : Rejection.shardFailures(reply)) {
                if (failure.at("/reason/index_uuid").isTextual()) {
                    uuids.put(
                            failure.path("index").asText(),
                            failure.at("/reason/index_uuid").asText());
                }
            }
            return uuids;
        });
    }
}
