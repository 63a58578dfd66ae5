package dev.tidemark.internal.connector.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.internal.document.CursorKind;
import java.util.HashMap;
import java.util.Map;

/**
 * The number of an index's documents and the sum of their cursors. It stands in for sequence numbers where there are
 * none: while it stays the same, no document has come, gone or moved its cursor.
 */
record Tally(long documents, double sum) {
    /** By index. Empty if the cursor's values cannot be summed. */
    static Map<String, Tally> of(ClusterView view, CursorField cursor, SearchQuery among) {
        Map<String, Tally> tallies = new HashMap<>();
        if (cursor.cursor().kind() != CursorKind.ISO
                && cursor.foreign().isEmpty()
                && cursor.misread().isEmpty()) {
            Indices indices = view.indices();
            Map<String, Object> sum = Map.of("sum", Map.of("sum", Map.of("field", cursor.name())));
            Map<String, JsonNode> buckets = indices.byIndex(
                    view.targets(null).get(0), view.layout(), indices.filter().and(among), sum);
            view.layout().identities().keySet().forEach(index -> {
                JsonNode bucket = buckets.get(index);
                tallies.put(
                        index,
                        bucket == null
                                ? new Tally(0, 0)
                                : new Tally(
                                        bucket.path("doc_count").asLong(),
                                        bucket.at("/sum/value").asDouble()));
            });
        }
        return tallies;
    }

    /** Whether a document has joined those that an earlier tally counted, even if another has left in its place. */
    boolean gainedSince(Tally earlier) {
        return documents >= earlier.documents && !equals(earlier);
    }
}
