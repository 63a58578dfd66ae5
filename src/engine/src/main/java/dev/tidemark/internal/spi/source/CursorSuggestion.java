package dev.tidemark.internal.spi.source;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * @param field null if none is fit
 * @param warning what the suggestion would miss
 * @param candidates every field that holds a time, the best first
 */
public record CursorSuggestion(
        @Nullable String field, @Nullable String warning, List<String> candidates) {
    public static final CursorSuggestion NOTHING_FOUND =
            new CursorSuggestion(null, "It has no documents to suggest a cursor from.", List.of());

    /** Whether there was neither a document nor a mapping to judge by. */
    public boolean foundNothing() {
        return equals(NOTHING_FOUND);
    }
}
