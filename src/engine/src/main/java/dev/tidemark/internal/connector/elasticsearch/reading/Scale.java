package dev.tidemark.internal.connector.elasticsearch.reading;

import com.google.common.primitives.Longs;
import dev.tidemark.internal.connector.elasticsearch.mapping.FieldKind;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.Times;
import java.time.LocalDate;
import java.util.Map;
import java.util.Set;

/**
 * How a cursor's positions become bounds of a range query. An index tells values apart in <em>ticks</em>: milliseconds
 * for a date, whole numbers for a number, days for text. Bounds are whole ticks, so that adjoining ranges meet exactly.
 *
 * @param step positions per tick
 * @param least the first tick that every type involved takes as a bound; others fail the search
 * @param greatest the last such tick
 */
record Scale(CursorKind kind, long step, long least, long greatest) {
    private static final long MICROS_PER_DAY = 86_400_000_000L;
    private static final Map<String, Long> GREATEST_NUMBER = Map.of(
            "byte", (long) Byte.MAX_VALUE,
            "short", (long) Short.MAX_VALUE,
            "integer", (long) Integer.MAX_VALUE,
            "long", Long.MAX_VALUE,
            "unsigned_long", Long.MAX_VALUE,
            "float", Long.MAX_VALUE,
            "scaled_float", Long.MAX_VALUE,
            "double", Long.MAX_VALUE);

    /** Whether a field of this mapping type can be a cursor of this kind. */
    static boolean fits(String type, CursorKind kind) {
        return switch (kind) {
            case TIMESTAMP -> FieldKind.of(type) == FieldKind.DATE;
            case ISO -> type.equals("keyword");
            case EPOCH_SECONDS, EPOCH_MILLIS, SEQUENCE -> GREATEST_NUMBER.containsKey(type);
        };
    }

    static Scale of(CursorKind kind, Set<String> types) {
        long step =
                switch (kind) {
                    case TIMESTAMP -> types.contains("date") ? 1_000 : 1;
                    case ISO -> MICROS_PER_DAY;
                    case EPOCH_SECONDS, EPOCH_MILLIS, SEQUENCE -> kind.unit();
                };
        long least = kind.isTime() ? Times.LEAST_MICROS / step : Long.MIN_VALUE;
        long greatest = kind.isTime() ? Times.GREATEST_MICROS / step : Long.MAX_VALUE;
        for (String type : types) {
            long most = type.equals("date_nanos")
                    ? Long.MAX_VALUE / 1_000 / step
                    : GREATEST_NUMBER.getOrDefault(type, Long.MAX_VALUE);
            least = Math.max(least, type.matches("date_nanos|unsigned_long") ? 0 : -most);
            greatest = Math.min(greatest, most);
        }
        return new Scale(kind, step, least, greatest);
    }

    /** The tick that a position falls in, or the nearest that can be a bound. */
    long tick(long position) {
        return Longs.constrainToRange(Math.floorDiv(position, step), least, greatest);
    }

    long position(long tick) {
        return tick * step;
    }

    Object bound(long tick) {
        return switch (kind) {
            case TIMESTAMP -> Times.ofMicros(position(tick)).toString();
            case ISO -> LocalDate.ofEpochDay(tick).toString();
            case EPOCH_SECONDS, EPOCH_MILLIS, SEQUENCE -> tick;
        };
    }

    /** Without one, a date field would read a bound in its own format. Other types ignore it. */
    String format() {
        return kind == CursorKind.TIMESTAMP || kind == CursorKind.ISO
                ? "strict_date_optional_time_nanos"
                : "epoch_millis";
    }
}
