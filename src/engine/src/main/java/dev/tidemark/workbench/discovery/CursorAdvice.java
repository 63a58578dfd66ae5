package dev.tidemark.workbench.discovery;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * @param field the suggested cursor; null if no field is fit, so that every run would be a full scan
 * @param warning what the suggestion would miss or cost
 * @param candidates every field that holds a time, the best first
 */
public record CursorAdvice(@Nullable String field, @Nullable String warning, List<String> candidates) {
    /** The advice where there is neither a document nor a mapping to judge by. */
    public static final CursorAdvice NOTHING_FOUND =
            new CursorAdvice(null, "It has no documents to suggest a cursor from, so every run reads all.", List.of());
}
