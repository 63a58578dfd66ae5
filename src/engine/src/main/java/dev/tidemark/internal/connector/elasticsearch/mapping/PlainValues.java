package dev.tidemark.internal.connector.elasticsearch.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.internal.document.ScannedValue;
import dev.tidemark.internal.document.ScannedValue.Kind;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import org.jspecify.annotations.Nullable;

/** Reads the numbers and times that are spelt as the encoder would spell them, which nearly all are. */
final class PlainValues {
    /** So few digits are exact in a double, and the shortest spelling of that double. */
    private static final int LONGEST = 15;

    private static final double[] POWERS_OF_TEN = {
        1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13
    };

    private static final byte[] TIME = "\"0000-00-00T00:00:00".getBytes(UTF_8);

    private PlainValues() {}

    /**
     * For a text in quotes. Null unless it is a time in UTC, with no more digits than it takes. Times before 1971 are
     * left out, since the encoder warns of some.
     */
    static @Nullable ScannedValue time(byte[] bytes, int start, int end, int origin) {
        int decimals = end - start - TIME.length - ".Z\"".length();
        if ((decimals != -1 && decimals != 3 && decimals != 6) || bytes[end - 2] != 'Z') {
            return null;
        }
        int wrong = 0;
        for (int i = 5; i < TIME.length; i += 3) {
            wrong |= bytes[start + i] ^ TIME[i];
        }
        int year = 100 * pair(bytes, start + 1) + pair(bytes, start + 3);
        int month = pair(bytes, start + 6);
        int day = pair(bytes, start + 9);
        int hour = pair(bytes, start + 12);
        int minute = pair(bytes, start + 15);
        int second = pair(bytes, start + 18);
        int micros = 0;
        if (decimals > 0) {
            int millis = triple(bytes, start + TIME.length + 1);
            int rest = decimals == 6 ? triple(bytes, start + TIME.length + 4) : 0;
            micros = 1_000 * millis + rest;
            wrong |= bytes[start + TIME.length] != '.' || (millis | rest) < 0 || (decimals == 6 ? rest : millis) == 0
                    ? 1
                    : 0;
        }
        if (wrong != 0
                || (hour | minute | second) < 0
                || year < 1971
                || month < 1
                || month > 12
                || day < 1
                || day > Month.of(month).length(Year.isLeap(year))
                || hour > 23
                || minute > 59
                || second > 59) {
            return null;
        }
        long seconds = ((LocalDate.of(year, month, day).toEpochDay() * 24 + hour) * 60 + minute) * 60 + second;
        return ScannedValue.plain(Kind.TIME, start - origin, end - start, seconds * 1_000_000 + micros);
    }

    /** Far below zero unless both bytes are digits. */
    private static int pair(byte[] bytes, int at) {
        int tens = bytes[at] - '0';
        int ones = bytes[at + 1] - '0';
        return (tens | ones | 9 - tens | 9 - ones) < 0 ? -100_000 : 10 * tens + ones;
    }

    private static int triple(byte[] bytes, int at) {
        int last = pair(bytes, at + 1);
        return last < 0 ? last : pair(bytes, at) / 10 * 100 + last;
    }

    /**
     * Null for any other word.
     *
     * @param origin where the document starts
     */
    static @Nullable ScannedValue number(byte[] bytes, int start, int end, int origin) {
        boolean negative = bytes[start] == '-';
        int first = negative ? start + 1 : start;
        int point = end;
        long digits = 0;
        for (int i = first; i < end; i++) {
            if (bytes[i] >= '0' && bytes[i] <= '9') {
                digits = 10 * digits + bytes[i] - '0';
            } else if (bytes[i] == '.' && point == end && i + 1 < end) {
                point = i;
            } else {
                return null;
            }
        }
        if (end - start > LONGEST
                || point == first
                || (bytes[first] == '0' && point > first + 1)
                || (negative && digits == 0)) {
            return null;
        } else if (point == end) {
            return ScannedValue.plain(Kind.INTEGER, start - origin, end - start, negative ? -digits : digits);
        }
        // Both are exact, so their quotient is the nearest double.
        double size = (double) digits / POWERS_OF_TEN[end - point - 1];
        if (size >= 1e7 || (size < 1e-3 && digits != 0)) {
            // Java writes these with an exponent.
            return null;
        }
        int last = end;
        while (last > point + 2 && bytes[last - 1] == '0') {
            last--;
        }
        return ScannedValue.plain(
                Kind.FRACTION, start - origin, last - start, Double.doubleToLongBits(negative ? -size : size));
    }
}
