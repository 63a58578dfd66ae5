package dev.tidemark.api;

import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;

/** The days from {@code first} to {@code last}, both included. */
public record DateRange(LocalDate first, LocalDate last) {
    private static final String DOTS = "..";
    private static final String FORM = "Write a day such as 2025-12-31, or a range such as 2025-12-01..2025-12-31.";

    public DateRange {
        if (last.isBefore(first)) {
            throw CommonCode.INVALID_OPTION.needsFix(
                    "The range " + first + DOTS + last + " ends before it begins.", "Write the earlier day first.");
        }
    }

    public static DateRange of(LocalDate day) {
        return new DateRange(day, day);
    }

    /** Reads {@code 2025-12-31} or {@code 2025-12-01..2025-12-31}. */
    public static DateRange parse(String text) {
        int dots = text.indexOf(DOTS);
        try {
            return dots < 0
                    ? of(day(text))
                    : new DateRange(day(text.substring(0, dots)), day(text.substring(dots + DOTS.length())));
        } catch (DateTimeParseException e) {
            throw CommonCode.INVALID_OPTION.needsFix("The date cannot be " + text + ".", FORM, e);
        }
    }

    public long length() {
        return ChronoUnit.DAYS.between(first, last) + 1;
    }

    /** As {@link #parse} reads it. */
    @Override
    public String toString() {
        return first.equals(last) ? first.toString() : first + DOTS + last;
    }

    private static LocalDate day(String text) {
        return LocalDate.parse(text.strip());
    }
}
