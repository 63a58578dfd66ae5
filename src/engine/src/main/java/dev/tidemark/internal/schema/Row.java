package dev.tidemark.internal.schema;

import dev.tidemark.internal.document.Fields;
import dev.tidemark.internal.document.Value;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A document after the field rules, with the values of Tidemark's own columns.
 *
 * @param order unique within a run, and greater for what a batch read later
 */
public record Row(
        String key,
        String id,
        long version,
        @Nullable Long cursor,
        Instant readAt,
        boolean deleted,
        long order,
        Fields content) {
    public Value.Struct fields() {
        return content.tree();
    }

    /** All that a comparison needs. */
    public Row withoutFields() {
        return with(new Value.Struct(Map.of()));
    }

    public Row with(Value.Struct others) {
        return new Row(key, id, version, cursor, readAt, deleted, order, others);
    }
}
