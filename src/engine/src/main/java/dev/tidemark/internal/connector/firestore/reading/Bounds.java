package dev.tidemark.internal.connector.firestore.reading;

import com.google.common.math.LongMath;
import com.google.common.primitives.Longs;
import com.google.firestore.v1.StructuredQuery.FieldFilter.Operator;
import com.google.firestore.v1.StructuredQuery.Filter;
import com.google.firestore.v1.Value;
import dev.tidemark.internal.connector.firestore.client.Protos;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.Times;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;

/**
 * Filters for cursor positions. Firestore compares only values of one type, so each filter also selects the type. For
 * ISO text they are whole seconds and so take in a little more; readers drop that by position.
 */
public record Bounds(Cursor cursor) {
    /** No place on earth is further from UTC. */
    static final long ZONE_MICROS = Duration.ofHours(14).toNanos() / 1_000;

    private static final DateTimeFormatter SECONDS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

    /** Every value that can have a position. */
    List<Filter> all() {
        return List.of(from(Long.MIN_VALUE), upTo(Long.MAX_VALUE));
    }

    public Filter from(long position) {
        return filter(Operator.GREATER_THAN_OR_EQUAL, stored(position));
    }

    /** Exactly what {@link #from} leaves out. */
    public Filter before(long position) {
        return filter(Operator.LESS_THAN, stored(position));
    }

    public Filter upTo(long position) {
        return filter(
                Operator.LESS_THAN_OR_EQUAL,
                // A tilde sorts after any fraction or zone.
                cursor.kind() == CursorKind.ISO ? Protos.text(text(position) + "~") : stored(position));
    }

    /** ISO text at or after the position, in any zone and spelling. A space sorts before a T. */
    Filter fromInAnyZone(long position) {
        String earliest = text(LongMath.saturatedSubtract(position, ZONE_MICROS));
        return filter(Operator.GREATER_THAN_OR_EQUAL, Protos.text(earliest.replace('T', ' ')));
    }

    /** ISO text of the position's day or later. */
    Filter fromDayOf(long position) {
        return filter(Operator.GREATER_THAN_OR_EQUAL, Protos.text(text(position).substring(0, "0000-00-00".length())));
    }

    private Value stored(long position) {
        return switch (cursor.kind()) {
            case TIMESTAMP -> Protos.time(storable(position));
            case ISO -> Protos.text(text(position));
            case SEQUENCE -> Protos.integer(position);
            case EPOCH_SECONDS, EPOCH_MILLIS -> {
                long micros = storable(position);
                long unit = cursor.kind().unit();
                yield micros % unit == 0
                        ? Protos.integer(micros / unit)
                        : Protos.real(BigDecimal.valueOf(micros)
                                .divide(BigDecimal.valueOf(unit))
                                .doubleValue());
            }
        };
    }

    private Filter filter(Operator operator, Value operand) {
        return Protos.filter(cursor.field(), operator, operand);
    }

    private static String text(long position) {
        return SECONDS.format(Times.ofMicros(storable(position)));
    }

    private static long storable(long position) {
        return Longs.constrainToRange(position, Times.LEAST_MICROS, Times.GREATEST_MICROS);
    }
}
