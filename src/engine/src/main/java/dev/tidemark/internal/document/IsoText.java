package dev.tidemark.internal.document;

import java.time.Month;
import java.time.Year;
import org.jspecify.annotations.Nullable;

/** Tells which kind of time a text spells. Every text of a first run passes here, so the usual cases allocate nothing. */
public final class IsoText {
    private static final int DATE = "2026-03-04".length();
    private static final int SECONDS = "2026-03-04T10:00:00".length();
    private static final int OFFSET = "+01:00".length();

    private IsoText() {}

    /** DATE, DATETIME or TIMESTAMP, by whether the text has a time and a zone. Null if it is no time that can be stored. */
    public static @Nullable ColumnType type(String text) {
        if (!startsLikeADate(text)) {
            return null;
        }
        ColumnType loadable = loadable(text);
        if (loadable != null || Times.parse(text).filter(Times::isStorable).isEmpty()) {
            return loadable;
        } else if (text.length() == DATE) {
            return ColumnType.DATE;
        }
        boolean zoned = text.substring(DATE + 1).chars().anyMatch(c -> c == '+' || c == '-' || Character.isLetter(c));
        return zoned ? ColumnType.TIMESTAMP : ColumnType.DATETIME;
    }

    /** The type of column into which both warehouses load the text as it stands, if there is one. */
    public static @Nullable ColumnType loadable(String text) {
        if (!startsLikeADate(text) || !hasDate(text)) {
            return null;
        } else if (text.length() == DATE) {
            return ColumnType.DATE;
        } else if (text.length() < SECONDS || !hasTime(text)) {
            return null;
        }
        int end = SECONDS;
        if (text.startsWith(".", end) && number(text, end + 1, 1, 9) >= 0) {
            do {
                end++;
            } while (end <= SECONDS + 6 && number(text, end, 1, 9) >= 0);
        }
        if (end == text.length()) {
            return ColumnType.DATETIME;
        }
        return (end + 1 == text.length() && text.charAt(end) == 'Z') || endsWithOffset(text, end)
                ? ColumnType.TIMESTAMP
                : null;
    }

    private static boolean startsLikeADate(String text) {
        return text.length() >= DATE && text.charAt(4) == '-' && text.charAt(7) == '-';
    }

    /** Without the first and the last year, in which an offset can lead out of range. */
    private static boolean hasDate(String text) {
        int year = number(text, 0, 4, 9998);
        int month = number(text, 5, 2, 12);
        return year > 1 && month > 0 && number(text, 8, 2, Month.of(month).length(Year.isLeap(year))) > 0;
    }

    private static boolean hasTime(String text) {
        return (text.charAt(DATE) == 'T' || text.charAt(DATE) == ' ')
                && number(text, 11, 2, 23) >= 0
                && text.charAt(13) == ':'
                && number(text, 14, 2, 59) >= 0
                && text.charAt(16) == ':'
                && number(text, 17, 2, 59) >= 0;
    }

    private static boolean endsWithOffset(String text, int at) {
        return at + OFFSET == text.length()
                && (text.charAt(at) == '+' || text.charAt(at) == '-')
                && number(text, at + 1, 2, 11) >= 0
                && text.charAt(at + 3) == ':'
                && number(text, at + 4, 2, 59) >= 0;
    }

    /** Negative unless the text has that many digits there, and they spell at most the greatest. */
    private static int number(String text, int start, int digits, int greatest) {
        if (start + digits > text.length()) {
            return -1;
        }
        int number = 0;
        for (int i = start; i < start + digits; i++) {
            char digit = text.charAt(i);
            if (digit < '0' || digit > '9') {
                return -1;
            }
            number = 10 * number + digit - '0';
        }
        return number <= greatest ? number : -1;
    }
}
