package dev.tidemark.internal.spi.source;

import com.google.common.collect.Maps;
import dev.tidemark.internal.support.Json;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What a source has to remember between runs, in named parts that only it understands. The destination stores it without
 * looking inside, so each part is a format of the source's.
 *
 * <p>A run that publishes nothing saves only the parts that changed, in a place that is free and holds about 10 kB. So
 * keep what every run changes apart from what is large. All parts together must stay under 200 kB once gzipped.
 *
 * <p>A part whose name ends in {@code Budget} tells what was spent, and must hold nothing of any document.
 */
public record Position(Map<String, String> parts) {
    /** Of a new table, or of one that was filled by an earlier release or another tool. */
    public static final Position NONE = new Position(Map.of());

    private static final String ERASED = "erased";

    public Position {
        parts = Map.copyOf(parts);
    }

    public <T> Optional<T> get(String part, Class<T> type) {
        return Optional.ofNullable(parts.get(part)).map(json -> Json.read(json, type));
    }

    /** @param value a record, which is stored as JSON */
    public Position with(String part, Object value) {
        return with(new Position(Map.of(part, Json.write(value))));
    }

    /** What is left when all that is known of documents has to go. Reads that were spent stay spent. */
    public Position onlyBudgets() {
        return new Position(Maps.filterKeys(parts, part -> part.endsWith("Budget")));
    }

    /** Tells the next run that the table has lost up to so many more documents, which the source no longer had. */
    public Position withErased(long documents) {
        return parts.isEmpty() ? this : with(ERASED, erased() + documents);
    }

    public long erased() {
        return get(ERASED, Long.class).orElse(0L);
    }

    public Position with(Position changed) {
        Map<String, String> all = new TreeMap<>(parts);
        all.putAll(changed.parts);
        return new Position(all);
    }
}
