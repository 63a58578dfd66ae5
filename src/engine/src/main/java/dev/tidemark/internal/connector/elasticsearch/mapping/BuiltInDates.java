package dev.tidemark.internal.connector.elasticsearch.mapping;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import org.jspecify.annotations.Nullable;

/**
 * The date formats that Elasticsearch knows by name, all of them forms of ISO 8601. The server has validated what it
 * stored, so this is strict only where one text could be read in two ways, such as a year and a small epoch number.
 * It scans by hand because {@link java.time.format.DateTimeFormatter} would take longer than the rest of a document.
 */
final class BuiltInDates {
    private enum Day {
        CALENDAR,
        ORDINAL,
        WEEK,
        NONE
    }

    /**
     * @param basic written without dashes and colons
     * @param strict the year has four digits, unless it has a sign
     * @param bareYear a year alone is a date
     */
    private record Form(Day day, boolean basic, boolean strict, boolean bareYear, boolean needsTime) {}

    private static final int[] NANOS_PER_UNIT = {
        0, 100_000_000, 10_000_000, 1_000_000, 100_000, 10_000, 1_000, 100, 10, 1
    };

    private final String text;
    private final Form form;
    private int at;
    private boolean failed;

    private BuiltInDates(String text, Form form) {
        this.text = text;
        this.form = form;
    }

    /** Null if no format has this name. */
    static DateFormat.@Nullable Parser named(String name) {
        String core = name.replaceFirst("^(strict_)?(basic_)?", "");
        Day day;
        if (core.matches(
                "date(_optional_time(_nanos)?|_time\\w*|_hour\\w*)?|year(_month(_day)?)?|iso8601|rfc3339\\w*")) {
            day = Day.CALENDAR;
        } else if (core.matches("(t_)?time(_no_millis)?|hour(_minute\\w*)?")) {
            day = Day.NONE;
        } else if (core.matches("ordinal_date\\w*")) {
            day = Day.ORDINAL;
        } else if (core.matches("week_date\\w*|weekyear\\w*")) {
            day = Day.WEEK;
        } else {
            return null;
        }
        boolean basic = name.contains("basic_");
        Form form = new Form(
                day,
                basic,
                basic || name.matches("strict_\\w+|iso8601|rfc3339\\w*"),
                core.matches("\\w+optional\\w+|year|weekyear|iso8601|rfc3339\\w*")
                        || name.matches("date|year_month_day"),
                core.matches("(?!\\w+optional)\\w*(time|hour)\\w*"));
        return text -> new BuiltInDates(text, form).instant();
    }

    private @Nullable Instant instant() {
        LocalDate date = form.day() == Day.NONE ? LocalDate.EPOCH : date();
        if (date == null) {
            return null;
        }
        boolean timed = (accept('T') || form.day() == Day.NONE) && isDigit();
        LocalTime time = timed ? time() : LocalTime.MIDNIGHT;
        if (failed || (form.needsTime() && !timed) || (!timed && at < text.length())) {
            return null;
        }
        if (at == text.length() || (accept('Z') && at == text.length())) {
            return date.atTime(time).toInstant(ZoneOffset.UTC);
        }
        return date.atTime(time).atZone(ZoneId.of(text.substring(at))).toInstant();
    }

    private @Nullable LocalDate date() {
        boolean negative = accept('-');
        boolean signed = negative || accept('+');
        boolean fixed = form.strict() && (form.basic() || !signed);
        int year = (negative ? -1 : 1) * number(form.strict() ? 4 : 1, fixed ? 4 : 9);
        boolean epochNumber = at == text.length() && (!form.bareYear() || (form.strict() && Math.abs(year) > 9999));
        if (failed || (!form.basic() && isDigit()) || epochNumber) {
            return null;
        }
        if (form.day() == Day.WEEK) {
            accept('-');
            int week = accept('W') ? part(2) : 1;
            int day = separated('-') ? number(1, 1) : 1;
            return LocalDate.of(year, 1, 4)
                    .with(IsoFields.WEEK_OF_WEEK_BASED_YEAR, week)
                    .with(ChronoField.DAY_OF_WEEK, day);
        } else if (form.day() == Day.ORDINAL) {
            return separated('-') ? LocalDate.ofYearDay(year, part(3)) : null;
        }
        int month = form.basic() || accept('-') ? part(2) : 1;
        int day = form.basic() || accept('-') ? part(2) : 1;
        return failed ? null : LocalDate.of(year, month, day);
    }

    private LocalTime time() {
        int hour = part(2);
        int minute = separated(':') ? part(2) : 0;
        int second = separated(':') ? part(2) : 0;
        int nanos = 0;
        if (accept('.') || accept(',')) {
            int start = at;
            nanos = number(1, 9) * NANOS_PER_UNIT[at - start];
        }
        return LocalTime.of(hour, minute, second, nanos);
    }

    private boolean separated(char separator) {
        return form.basic() ? isDigit() : accept(separator);
    }

    private int part(int width) {
        return number(form.basic() ? width : 1, width);
    }

    private int number(int leastDigits, int mostDigits) {
        int start = at;
        int number = 0;
        while (at - start < mostDigits && isDigit()) {
            number = number * 10 + text.charAt(at++) - '0';
        }
        failed |= at - start < leastDigits;
        return number;
    }

    private boolean isDigit() {
        return at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9';
    }

    private boolean accept(char expected) {
        boolean found = at < text.length() && text.charAt(at) == expected;
        at += found ? 1 : 0;
        return found;
    }
}
