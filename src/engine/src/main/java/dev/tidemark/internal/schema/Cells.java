package dev.tidemark.internal.schema;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.document.Value;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns one value into what a column of some type is loaded from, unless something of it would be lost. */
public final class Cells {
    public static final long EXACT_IN_A_DOUBLE = 1L << 53;
    private static final Pattern NUMBER = Pattern.compile("[+-]?\\d{1,80}(\\.\\d{1,80})?([eE][+-]?\\d{1,3})?");

    private Cells() {}

    static boolean isBig(Value value) {
        return value instanceof Value.Int number
                && (number.value() > EXACT_IN_A_DOUBLE || number.value() < -EXACT_IN_A_DOUBLE);
    }

    /** Null when the value does not fit. A record is the encoder's business. */
    static @Nullable Value convert(Field field, Value value) {
        boolean fixed = field.fixed();
        return switch (field.type()) {
            case STRING -> value instanceof Value.Text ? value : fixed ? new Value.Text(JsonValues.text(value)) : null;
            case INT64 -> integer(field.timeUnit() == 0 ? value : epoch(value, field.timeUnit()), fixed);
            case FLOAT64 -> real(fixed ? number(value) : value);
            case NUMERIC, BIGNUMERIC -> decimal(fixed ? number(value) : value, field.type());
            case BOOL -> value instanceof Value.Bool ? value : fixed ? bool(value) : null;
            case TIMESTAMP, DATETIME, DATE -> TimeCells.convert(field, value);
            case TIME -> TimeCells.timeOfDay(value);
            case BYTES -> value instanceof Value.Bytes ? value : null;
            case GEOGRAPHY -> point(value instanceof Value.Struct map ? SerializedValues.readPoint(map) : value);
            case JSON -> value;
            case RECORD, OTHER -> null;
        };
    }

    /** BigQuery may read a JSON number as a double, so one that would be rounded is quoted. */
    static Value integer(long number) {
        return needsQuotes(number) ? new Value.Text(Long.toString(number)) : new Value.Int(number);
    }

    static boolean needsQuotes(long number) {
        return number >= EXACT_IN_A_DOUBLE || number <= -EXACT_IN_A_DOUBLE;
    }

    private static @Nullable Value integer(Value original, boolean fixed) {
        Value value = fixed ? number(original) : original;
        if (value instanceof Value.Int number) {
            return integer(number.value());
        }
        return value instanceof Value.Real real
                        && real.value() == Math.rint(real.value())
                        && Math.abs(real.value()) <= (double) EXACT_IN_A_DOUBLE
                ? integer((long) real.value())
                : null;
    }

    private static Value epoch(Value value, long unit) {
        Instant time = value instanceof Value.Int ? null : TimeCells.instant(value);
        return time != null && Times.micros(time) % unit == 0 ? new Value.Int(Times.micros(time) / unit) : value;
    }

    private static @Nullable Value real(Value value) {
        return value instanceof Value.Real || (value instanceof Value.Int && !isBig(value)) ? value : null;
    }

    private static Value number(Value value) {
        return value instanceof Value.Text text && NUMBER.matcher(text.value()).matches()
                ? JsonValues.parse(new BigDecimal(text.value()).toString())
                : value;
    }

    static @Nullable Value decimal(Value value, ColumnType type) {
        if (!(value instanceof Value.Int
                || value instanceof Value.Decimal
                || (value instanceof Value.Real real && Double.isFinite(real.value())))) {
            return null;
        }
        BigDecimal number = new BigDecimal(JsonValues.text(value)).stripTrailingZeros();
        boolean big = type == ColumnType.BIGNUMERIC;
        return number.scale() <= (big ? 38 : 9) && (long) number.precision() - number.scale() <= (big ? 38 : 29)
                ? new Value.Text(number.toPlainString())
                : null;
    }

    private static @Nullable Value bool(Value value) {
        return switch (JsonValues.text(value).toLowerCase(Locale.ROOT)) {
            case "true", "1" -> new Value.Bool(true);
            case "false", "0" -> new Value.Bool(false);
            default -> null;
        };
    }

    private static @Nullable Value point(Value value) {
        return value instanceof Value.Point point
                        && Math.abs(point.latitude()) <= 90
                        && Math.abs(point.longitude()) <= 180
                ? new Value.Text("POINT(" + plain(point.longitude()) + " " + plain(point.latitude()) + ")")
                : null;
    }

    private static String plain(double number) {
        return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }
}
