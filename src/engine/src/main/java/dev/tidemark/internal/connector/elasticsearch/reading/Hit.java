package dev.tidemark.internal.connector.elasticsearch.reading;

import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.Fields;
import dev.tidemark.internal.document.Value;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One result of a search.
 *
 * @param sort where the next page starts, if this hit is the last
 * @param bytes its size in the reply
 */
public record Hit(String index, String id, @Nullable String routing, Fields fields, Value sort, long bytes) {
    /**
     * With custom routing an id can repeat within one index, so the routing is part of the identity.
     *
     * @param segments how the keys of each index begin, where that is not its own name
     */
    public Document document(Map<String, String> segments, Instant readAt) {
        String segment = segments.get(index);
        String key = (segment == null ? escape(index) : segment) + "/" + escape(id)
                + (routing == null ? "" : "/" + escape(routing));
        return new Document(key, id, null, readAt, fields);
    }

    public static String idIn(String key) {
        return unescape(key.split("/", 3)[1]);
    }

    public static String escape(String part) {
        return part.replace("%", "%25").replace("/", "%2F");
    }

    public static String unescape(String part) {
        return part.replace("%2F", "/").replace("%25", "%");
    }
}
