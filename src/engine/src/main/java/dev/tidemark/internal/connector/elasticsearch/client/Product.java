package dev.tidemark.internal.connector.elasticsearch.client;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The two servers, and the few things in which their APIs differ. */
public enum Product {
    ELASTICSEARCH("Elasticsearch", "7.17", "/_pit", "", "id", "tidemark", "read and view_index_metadata"),

    /** Its points in time take no custom preference, and leave out failed shards unless told otherwise. */
    OPENSEARCH(
            "OpenSearch",
            "2.4",
            "/_search/point_in_time",
            "&allow_partial_pit_creation=false",
            "pit_id",
            "_primary_first",
            "read, indices:admin/get and indices:monitor/settings/get");

    public final String label;
    public final String oldestVersion;
    public final String pointInTimePath;
    public final String pointInTimeOptions;
    public final String pointInTimeId;

    /** Keeps to one copy of a shard, since copies refresh at different moments. */
    final String sameCopy;

    /** The least that a role should have. */
    final String privileges;

    Product(
            String label,
            String oldestVersion,
            String pointInTimePath,
            String pointInTimeOptions,
            String pointInTimeId,
            String sameCopy,
            String privileges) {
        this.privileges = privileges;
        this.label = label;
        this.oldestVersion = oldestVersion;
        this.pointInTimePath = pointInTimePath;
        this.pointInTimeOptions = pointInTimeOptions;
        this.pointInTimeId = pointInTimeId;
        this.sameCopy = sameCopy;
    }

    /** As an export file spells it. */
    public String type() {
        return name().toLowerCase(Locale.ROOT);
    }

    public Product other() {
        return this == ELASTICSEARCH ? OPENSEARCH : ELASTICSEARCH;
    }

    public Map<String, Object> closing(String id) {
        return Map.of(pointInTimeId, this == ELASTICSEARCH ? id : List.of(id));
    }

    /**
     * The cheapest order in which no two hits of a point in time tie. OpenSearch has none that spans shards and indices,
     * and paging drops the hits that tie with the last of a page.
     *
     * @param shard the one shard of each index that the point in time holds, or null if it holds all
     */
    public List<String> order(@Nullable Integer shard, boolean oneIndex) {
        if (shard != null && oneIndex) {
            // Only in this order does the server skip to where a page starts.
            return List.of("_doc");
        } else if (this == ELASTICSEARCH) {
            return List.of("_shard_doc");
        }
        return List.of("_index", shard == null ? "_id" : "_doc");
    }
}
