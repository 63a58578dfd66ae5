package dev.tidemark.internal.connector.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.spi.source.SnapshotLostException;
import dev.tidemark.internal.support.Json;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A view of the indices that stands still, for as long as it is used every few minutes. */
final class PointInTime implements SearchPager.View {
    private static final String KEEP_ALIVE = "10m";
    private static final Duration BRIEFLY = Duration.ofSeconds(2);

    /** It lives on particular copies of shards, so it does not outlast their node or their index. */
    private static final List<String> SIGNS_OF_LOSS = List.of(
            "search_context_missing_exception",
            "search_context_missing_nodes_exception",
            "no_shard_available_action_exception",
            "no_such_node_exception",
            "shard_not_found_exception",
            "index_not_found_exception",
            "index_closed_exception");

    private final Indices indices;
    private final Lock loading = new ReentrantLock();
    private volatile String id;
    private @Nullable Mappings mappings;

    PointInTime(Indices indices, String id) {
        this.indices = indices;
        this.id = id;
    }

    /** Returns the id of a new one. */
    static String open(Indices indices) {
        Cluster cluster = indices.cluster();
        return cluster.call(() -> {
            try {
                JsonNode reply = cluster.json(Call.of("POST", indices.path("/_pit?keep_alive=" + KEEP_ALIVE), null));
                Rejection.requireComplete(reply);
                if (!reply.path("id").isTextual()) {
                    throw cluster.notElasticsearch("with no point in time");
                }
                return reply.path("id").asText();
            } catch (Rejection rejection) {
                boolean aboutIndex = rejection.causes().stream()
                        .anyMatch(cause -> !cause.index().isEmpty());
                if ((rejection.status() == 400 || rejection.status() == 405) && !aboutIndex) {
                    throw TidemarkException.needsFix(
                            cluster.subject() + " cannot open a point in time.",
                            "Tidemark needs Elasticsearch 7.17 or later, and does not read OpenSearch.");
                }
                throw rejection;
            }
        });
    }

    /** Fetched after the view was opened, so that they cover every field in it. */
    Mappings mappings() {
        // Interruptibly, since the reader that holds the lock may be waiting for the server.
        try {
            loading.lockInterruptibly();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw TidemarkException.stopped();
        }
        try {
            if (mappings == null) {
                mappings = MappingLoader.load(indices);
            }
            return mappings;
        } finally {
            loading.unlock();
        }
    }

    boolean isAlive() {
        Map<String, Object> probe = new HashMap<>(options());
        probe.putAll(Map.of("size", 0, "track_total_hits", false));
        return indices.cluster().call(() -> {
            try {
                Rejection.requireComplete(indices.cluster().json(Call.of("POST", path(), Json.write(probe))));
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

    /** Makes one short attempt, even on a thread that was told to stop. Failing that, it expires by itself. */
    void close() {
        boolean interrupted = Thread.interrupted();
        try {
            indices.cluster()
                    .json(Call.of("DELETE", "/_pit", Json.write(Map.of("id", id)))
                            .within(BRIEFLY));
        } catch (Rejection | TidemarkException e) {
            LoggerFactory.getLogger(PointInTime.class).debug("A point in time was left to expire: {}", e.getMessage());
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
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
    public void answered(JsonNode head) {
        id = head.path("pit_id").asText(id);
    }

    @Override
    public void rejected(Rejection rejection) {
        if (SIGNS_OF_LOSS.stream().anyMatch(rejection::has)) {
            throw new SnapshotLostException("Elasticsearch no longer has the point in time.");
        }
    }
}
