package dev.tidemark.internal.settings;

import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.FieldPath;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * @param kind null when it is to be found from the data
 * @param lookback null when left out
 * @param sql a query for the first watermark of an adopted table
 * @param start where the table begins, written as the start of a run is; null for all of the source
 */
public record CursorSettings(
        FieldPath field,
        @Nullable CursorKind kind,
        @Nullable Lookback lookback,
        @Nullable String sql,
        @Nullable String start) {
    public static final Duration DEFAULT_LOOKBACK = Duration.ofMinutes(5);

    /** How far before the watermark a cursor range starts. */
    public sealed interface Lookback {
        record Time(Duration duration) implements Lookback {}

        record Steps(long count) implements Lookback {}
    }
}
