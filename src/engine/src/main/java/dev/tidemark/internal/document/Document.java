package dev.tidemark.internal.document;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One document as a source read it.
 *
 * @param key identity within the source; for a line of a file, which has none, its place for use in messages
 * @param version a number that every write changes, or null where the source has none and the content decides
 * @param readAt by a server's clock, never this machine's
 */
public record Document(String key, String id, @Nullable Long version, Instant readAt, Fields content) {
    /** In bytes of JSON. It leaves a row well under BigQuery's 100 MB and a reader within its memory. */
    public static final int SIZE_LIMIT = 32_000_000;

    /** Levels of objects and arrays. BigQuery's JSON type takes 500. */
    public static final int DEPTH_LIMIT = 200;

    public Value.Struct fields() {
        return content.tree();
    }
}
