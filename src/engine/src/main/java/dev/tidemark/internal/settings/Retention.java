package dev.tidemark.internal.settings;

import java.time.Duration;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The {@code retain} section of an export. What is null is kept for ever.
 *
 * @param history how long a version stays once another has superseded it
 * @param deleted how long a document's values stay once it is deleted
 */
public record Retention(
        @Nullable Duration history, @Nullable Duration deleted) {
    public static final Retention FOR_EVER = new Retention(null, null);

    /** Empty if nothing expires. */
    public Optional<Duration> shortest() {
        return Stream.of(history, deleted).filter(Objects::nonNull).min(Comparator.naturalOrder());
    }
}
