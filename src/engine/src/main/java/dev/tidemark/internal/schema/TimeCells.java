package dev.tidemark.internal.schema;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.IsoText;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.document.Value;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The part of {@link Cells} for columns of times. Each method returns null when the value does not fit. */
final class TimeCells {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("HH:mm:ss.SSSSSS", Locale.ROOT);
    private static final Cursor SECONDS = new Cursor(FieldPath.ROOT, CursorKind.EPOCH_SECONDS);

    /** Any second up to the year 2100, read as a millisecond, is before this. */
    private static final Instant END_OF_MISREAD = Instant.parse("1970-02-18T00:00:00Z");

    private TimeCells() {}

    /**
     * For TIMESTAMP, DATETIME and DATE. The last two know no zone, so they take a point in time only where someone chose
     * the type.
     */
    static @Nullable Value convert(Field field, Value value) {
        ColumnType type = field.type();
        if (value instanceof Value.Text text && IsoText.loadable(text.value()) == type) {
            return value;
        } else if (type != ColumnType.TIMESTAMP && !field.fixed() && !isLocal(value)) {
            return null;
        }
        Instant time = field.timeUnit() == 0 ? instant(value) : fromSeconds(value);
        if (time == null) {
            return null;
        }
        String text = Times.format(time);
        if (type == ColumnType.DATE) {
            return text.endsWith("T00:00:00Z") ? new Value.Text(text.substring(0, 10)) : null;
        }
        return new Value.Text(type == ColumnType.TIMESTAMP ? text : text.substring(0, text.length() - 1));
    }

    static @Nullable Value timeOfDay(Value value) {
        try {
            return value instanceof Value.Text text ? new Value.Text(TIME.format(LocalTime.parse(text.value()))) : null;
        } catch (DateTimeParseException e) {
            return null;
        }
    }

    static @Nullable Instant instant(Value value) {
        Value meant = value instanceof Value.Struct map ? SerializedValues.read(map) : value;
        if (meant instanceof Value.Time time) {
            return Times.isStorable(time.value()) ? time.value() : null;
        }
        return CursorKind.detect(List.of(meant))
                .filter(CursorKind::isTime)
                .map(kind -> new Cursor(FieldPath.ROOT, kind).position(meant))
                .map(Times::ofMicros)
                .orElse(null);
    }

    /** Whether it is what a source makes of this century's seconds by reading them as milliseconds. Real days are whole. */
    static boolean looksLikeSeconds(Value value) {
        return value instanceof Value.Time time
                && time.value().isBefore(END_OF_MISREAD)
                && time.value().getEpochSecond() > 0
                && CursorKind.isEpoch((double) time.value().toEpochMilli())
                && time.value().toEpochMilli() % 60_000 != 0;
    }

    private static @Nullable Instant fromSeconds(Value value) {
        if (value instanceof Value.Time time
                && time.value().isBefore(END_OF_MISREAD)
                && !time.value().isBefore(Instant.EPOCH)) {
            return Instant.EPOCH.plus(
                    Duration.between(Instant.EPOCH, time.value()).multipliedBy(1_000));
        }
        Long micros = SECONDS.position(value instanceof Value.Array ? Value.NULL : value);
        return micros == null ? instant(value) : Times.ofMicros(micros);
    }

    private static boolean isLocal(Value value) {
        return value instanceof Value.Text text && IsoText.type(text.value()) != ColumnType.TIMESTAMP;
    }
}
