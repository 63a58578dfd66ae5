package dev.tidemark.internal.document;

import dev.tidemark.api.Watermark;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The field that tells when a document last changed. */
public record Cursor(FieldPath field, CursorKind kind) {
    /** Null when the document has no value of the cursor's kind, or one outside the years 1 to 9999. */
    public @Nullable Long positionIn(Fields document) {
        return position(field.find(document.around(field)));
    }

    /** Of several values the greatest counts, as it does in an Elasticsearch range query with no upper end. */
    public @Nullable Long position(Value value) {
        if (value instanceof Value.Array array) {
            return array.items().stream()
                    .map(this::position)
                    .filter(Objects::nonNull)
                    .max(Long::compare)
                    .orElse(null);
        }
        return switch (kind) {
            case TIMESTAMP -> value instanceof Value.Time time ? storable(time.value()) : null;
            case ISO ->
                value instanceof Value.Text text
                        ? Times.parse(text.value()).map(Cursor::storable).orElse(null)
                        : null;
            case EPOCH_SECONDS, EPOCH_MILLIS, SEQUENCE -> number(value);
        };
    }

    public Watermark watermark(long position) {
        return new Watermark(position, kind.isTime());
    }

    private @Nullable Long number(Value value) {
        if (value instanceof Value.Int whole) {
            return inRange((double) whole.value()) ? whole.value() * kind.unit() : null;
        } else if (value instanceof Value.Real real && inRange(real.value())) {
            // In decimal, since 1740888300.001 times a million is not whole in binary.
            return BigDecimal.valueOf(real.value())
                    .multiply(BigDecimal.valueOf(kind.unit()))
                    .setScale(0, RoundingMode.FLOOR)
                    .longValue();
        }
        return null;
    }

    private boolean inRange(double number) {
        double position = number * (double) kind.unit();
        return kind.isTime()
                ? position >= (double) Times.LEAST_MICROS && position < (double) Times.GREATEST_MICROS
                : Math.abs(position) <= 0x1p63;
    }

    private static @Nullable Long storable(Instant time) {
        return Times.isStorable(time) ? Times.micros(time) : null;
    }
}
