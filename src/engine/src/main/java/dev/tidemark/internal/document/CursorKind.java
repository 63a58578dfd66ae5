package dev.tidemark.internal.document;

import java.util.Collection;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;

/** How a cursor is stored. Whatever the kind, a <em>position</em> is a long: microseconds, or the sequence number. */
public enum CursorKind {
    TIMESTAMP("timestamp", 1),
    ISO("iso", 1),
    EPOCH_SECONDS("epochSeconds", 1_000_000),
    EPOCH_MILLIS("epochMillis", 1_000),
    SEQUENCE("sequence", 1);

    private static final double YEAR_2000 = 946_684_800;
    private static final double YEAR_2100 = 4_102_444_800L;

    private final String spelling;
    private final long unit;

    CursorKind(String spelling, long unit) {
        this.spelling = spelling;
        this.unit = unit;
    }

    /** As an export file writes it. */
    public String spelling() {
        return spelling;
    }

    /** Positions per stored number. */
    public long unit() {
        return unit;
    }

    public boolean isTime() {
        return this != SEQUENCE;
    }

    /** The kind that most of the values have. A number is a time when it reads as one in this century. */
    public static Optional<CursorKind> detect(Collection<Value> values) {
        Map<CursorKind, Integer> votes = new EnumMap<>(CursorKind.class);
        values.forEach(value -> of(value).ifPresent(kind -> votes.merge(kind, 1, Integer::sum)));
        return votes.entrySet().stream().max(Map.Entry.comparingByValue()).map(Map.Entry::getKey);
    }

    /** Whether the number reads as seconds or milliseconds in this century. */
    public static boolean isEpoch(double number) {
        return (number >= YEAR_2000 && number < YEAR_2100) || (number >= YEAR_2000 * 1000 && number < YEAR_2100 * 1000);
    }

    private static Optional<CursorKind> of(Value value) {
        if (value instanceof Value.Time) {
            return Optional.of(TIMESTAMP);
        } else if (value instanceof Value.Text text) {
            return Times.parse(text.value()).map(time -> ISO);
        } else if (value instanceof Value.Int number) {
            return epoch((double) number.value()).or(() -> Optional.of(SEQUENCE));
        }
        return value instanceof Value.Real number ? epoch(number.value()) : Optional.empty();
    }

    private static Optional<CursorKind> epoch(double number) {
        return isEpoch(number) ? Optional.of(number < YEAR_2100 ? EPOCH_SECONDS : EPOCH_MILLIS) : Optional.empty();
    }
}
