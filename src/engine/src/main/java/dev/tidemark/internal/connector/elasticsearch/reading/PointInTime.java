package dev.tidemark.internal.connector.elasticsearch.reading;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.connector.elasticsearch.client.Call;
import dev.tidemark.internal.connector.elasticsearch.client.Cluster;
import dev.tidemark.internal.connector.elasticsearch.client.Product;
import dev.tidemark.internal.connector.elasticsearch.client.Rejection;
import dev.tidemark.internal.connector.elasticsearch.client.SearchCode;
import dev.tidemark.internal.spi.source.SnapshotLostException;
import dev.tidemark.internal.support.Json;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A view of shards that stands still, for as long as it is used every few minutes. */
final class PointInTime implements SearchTarget {
    private static final String KEEP_ALIVE = "10m";
    private static final Duration BRIEFLY = Duration.ofSeconds(2);
    private static final Pattern TOO_MANY = Pattern.compile("(?i)too many point in time contexts");

    /** It lives on particular copies of shards, so it does not outlast their node or their index. */
    private static final List<String> SIGNS_OF_LOSS = List.of(
            "search_context_missing_exception",
            "search_context_missing_nodes_exception",
            "no_shard_available_action_exception",
            "no_such_node_exception",
            "node_not_connected_exception",
            "shard_not_found_exception",
            "index_not_found_exception",
            "index_closed_exception");

    private final Cluster cluster;
    private final @Nullable Integer shard;
    private volatile String id;

    /** @param shard the one shard of each index that it holds, or null for all */
    PointInTime(Cluster cluster, @Nullable Integer shard, String id) {
        this.cluster = cluster;
        this.shard = shard;
        this.id = id;
    }

    /**
     * Empty if the shards can only be searched as they are. A role may have its privileges on an alias alone, while a point
     * in time asks for them on the indices behind it; and OpenSearch allows each node only so many.
     */
    static Optional<PointInTime> open(Indices indices, @Nullable Integer shard) {
        Cluster cluster = indices.cluster();
        return cluster.call(() -> {
            try {
                PointInTime opened = new PointInTime(cluster, shard, create(indices, cluster.product(), shard));
                opened.probeOrClose();
                return Optional.of(opened);
            } catch (Rejection rejection) {
                boolean aboutIndex = rejection.causes().stream()
                        .anyMatch(cause -> !cause.index().isEmpty());
                if (shard != null
                        && (rejection.status() == 403
                                || rejection.find(TOO_MANY).isPresent())) {
                    return Optional.empty();
                } else if ((rejection.status() == 400 || rejection.status() == 405) && !aboutIndex) {
                    throw unsupported(indices);
                }
                throw rejection;
            }
        });
    }

    String id() {
        return id;
    }

    /** Asking also keeps it alive. */
    boolean isAlive() {
        return cluster.call(() -> {
            try {
                probe();
                return true;
            } catch (Rejection rejection) {
                if (rejection.status() == 429
                        || (rejection.status() >= 500 && rejection.causes().isEmpty())) {
                    throw rejection;
                }
                return false;
            }
        });
    }

    void close() {
        close(cluster, cluster.product(), id);
    }

    @Override
    public String path() {
        return "/_search?allow_partial_search_results=false";
    }

    @Override
    public Map<String, Object> options() {
        return Map.of("pit", Map.of("id", id, "keep_alive", KEEP_ALIVE));
    }

    @Override
    public List<String> order(boolean oneIndex) {
        return cluster.product().order(shard, oneIndex);
    }

    @Override
    public void answered(JsonNode head) {
        id = head.path("pit_id").asText(id);
    }

    @Override
    public void rejected(Rejection rejection) {
        if (SIGNS_OF_LOSS.stream().anyMatch(rejection::has)) {
            throw new SnapshotLostException(cluster.product().label + " no longer has the point in time.");
        }
    }

    private void probe() {
        Map<String, Object> probe = new HashMap<>(options());
        probe.putAll(Map.of("size", 0, "track_total_hits", false));
        Rejection.requireComplete(cluster.json(Call.of("POST", path(), Json.write(probe))));
    }

    private void probeOrClose() {
        try {
            probe();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private static String create(Indices indices, Product product, @Nullable Integer shard) {
        Cluster cluster = indices.cluster();
        String target = product.pointInTimePath + "?keep_alive=" + KEEP_ALIVE + product.pointInTimeOptions
                + (shard == null ? "" : cluster.preference(shard));
        JsonNode reply = cluster.json(Call.of("POST", indices.path(target), null));
        Rejection.requireComplete(reply);
        if (!reply.path(product.pointInTimeId).isTextual()) {
            throw cluster.notElasticsearch("with no point in time");
        }
        return reply.path(product.pointInTimeId).asText();
    }

    /** Not every role may ask a server what it is, but every role that can export may open a point in time. */
    private static TidemarkException unsupported(Indices indices) {
        Cluster cluster = indices.cluster();
        Product product = cluster.product();
        try {
            close(cluster, product.other(), create(indices, product.other(), null));
            return cluster.wrongType();
        } catch (Rejection neither) {
            return SearchCode.SERVER_TOO_OLD.needsFix(
                    cluster.subject() + " cannot open a point in time.",
                    "Tidemark needs " + product.label + " " + product.oldestVersion + " or later.");
        }
    }

    /** Makes one short attempt, even on a thread that was told to stop. Failing that, it expires by itself. */
    private static void close(Cluster cluster, Product product, String id) {
        boolean interrupted = Thread.interrupted();
        try {
            cluster.json(Call.of("DELETE", product.pointInTimePath, Json.write(product.closing(id)))
                    .within(BRIEFLY));
        } catch (Rejection | TidemarkException e) {
            LoggerFactory.getLogger(PointInTime.class).debug("A point in time was left to expire: {}", e.getMessage());
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
