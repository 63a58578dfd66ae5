package dev.tidemark.internal.unload;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.spi.result.ResultField;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Base64;

/** The text of a single value, from which the same value can be read back. */
final class TextValues {
    private static final int DATE_LENGTH = "2026-01-01T".length();

    private TextValues() {}

    static String of(ResultField.Type type, Object value) {
        return switch (type) {
            case BOOL, INT64 -> value.toString();
            case FLOAT64 -> NumberOutput.toString((double) value, true);
            case NUMERIC, BIGNUMERIC ->
                ((BigDecimal) value).stripTrailingZeros().toPlainString();
            case STRING, INTERVAL, GEOGRAPHY, JSON -> new String((byte[]) value, UTF_8);
            case BYTES -> Base64.getEncoder().encodeToString((byte[]) value);
            case DATE -> LocalDate.ofEpochDay((long) value).toString();
            case TIME -> civil((long) value).substring(DATE_LENGTH);
            case DATETIME -> civil((long) value);
            case TIMESTAMP -> Times.format(Times.ofMicros((long) value));
            case RANGE, RECORD -> throw new IllegalArgumentException(type + " holds several values");
        };
    }

    private static String civil(long micros) {
        String utc = Times.format(Times.ofMicros(micros));
        return utc.substring(0, utc.length() - 1);
    }
}
