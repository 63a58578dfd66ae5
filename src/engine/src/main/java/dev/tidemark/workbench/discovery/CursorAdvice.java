package dev.tidemark.workbench.discovery;

import com.google.common.base.Joiner;
import dev.tidemark.internal.spi.source.CursorSuggestion;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * @param field the suggested cursor; null if no field is fit
 * @param warning what the suggestion would miss or cost
 * @param candidates every field that holds a time, the best first
 * @param expiry what becomes of documents that the source deletes when they are old, whatever the cursor
 */
public record CursorAdvice(
        @Nullable String field,
        @Nullable String warning,
        List<String> candidates,
        @Nullable String expiry) {
    /** The advice where there is neither a document nor a mapping to judge by. */
    public static final CursorAdvice NOTHING_FOUND = of(CursorSuggestion.NOTHING_FOUND);

    static CursorAdvice of(CursorSuggestion suggestion) {
        return new CursorAdvice(suggestion.field(), suggestion.warning(), suggestion.candidates(), null);
    }

    /** Whether there was nothing to judge by. */
    public boolean foundNothing() {
        return new CursorSuggestion(field, warning, candidates).foundNothing();
    }

    /** What to tell the user who picks this cursor, or none. The warning is about the suggestion alone. */
    public @Nullable String note(@Nullable String chosen) {
        String note = Joiner.on(' ').skipNulls().join(Objects.equals(chosen, field) ? warning : null, expiry);
        return note.isEmpty() ? null : note;
    }

    CursorAdvice expiring(String rule) {
        return new CursorAdvice(
                field,
                warning,
                candidates,
                rule + " Runs then delete its row too. To keep such rows, set deletes to ignore.");
    }
}
