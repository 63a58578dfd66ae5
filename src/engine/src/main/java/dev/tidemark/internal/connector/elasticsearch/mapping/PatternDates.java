package dev.tidemark.internal.connector.elasticsearch.mapping;

import static java.util.Objects.requireNonNullElse;

import java.text.Format;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalField;
import java.time.temporal.TemporalQueries;
import java.time.temporal.WeekFields;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Dates under a pattern such as {@code dd/MM/yyyy}. The server drops whatever parts of a date it cannot put together.
 * This gives a time only if that agrees with every part that was written.
 */
final class PatternDates implements DateFormat.Parser {
    private final List<Format> readings;
    private final List<TemporalField> parts;

    /** @throws IllegalArgumentException if the text is no pattern */
    PatternDates(String pattern, Locale locale) {
        readings = Stream.of(PatternTypos.corrected(pattern), pattern)
                .distinct()
                .map(reading -> DateTimeFormatter.ofPattern(reading, locale)
                        .withResolverStyle(ResolverStyle.STRICT)
                        .toFormat())
                .toList();
        WeekFields weeks = WeekFields.of(locale);
        parts = List.of(
                ChronoField.MONTH_OF_YEAR,
                ChronoField.DAY_OF_MONTH,
                ChronoField.DAY_OF_YEAR,
                ChronoField.HOUR_OF_AMPM,
                ChronoField.AMPM_OF_DAY,
                ChronoField.HOUR_OF_DAY,
                ChronoField.MINUTE_OF_HOUR,
                ChronoField.SECOND_OF_MINUTE,
                ChronoField.NANO_OF_SECOND,
                IsoFields.QUARTER_OF_YEAR,
                weeks.weekBasedYear(),
                weeks.weekOfWeekBasedYear(),
                weeks.weekOfMonth());
    }

    @Override
    public boolean isMistyped() {
        return readings.size() > 1;
    }

    @Override
    public boolean claims(String text) {
        return readings.stream().anyMatch(reading -> fields(reading, text) != null);
    }

    @Override
    public @Nullable Instant parse(String text) {
        for (Format reading : readings) {
            TemporalAccessor fields = fields(reading, text);
            Instant time = fields == null ? null : instant(fields);
            if (time != null) {
                return time;
            }
        }
        return null;
    }

    private static @Nullable TemporalAccessor fields(Format reading, String text) {
        ParsePosition position = new ParsePosition(0);
        return reading.parseObject(text, position) instanceof TemporalAccessor fields
                        && position.getIndex() == text.length()
                ? fields
                : null;
    }

    private @Nullable Instant instant(TemporalAccessor fields) {
        if (fields.isSupported(ChronoField.INSTANT_SECONDS)) {
            return Instant.from(fields);
        }
        try {
            LocalDateTime time = date(fields)
                    .atTime(requireNonNullElse(fields.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT));
            for (TemporalField part : parts) {
                if (fields.isSupported(part) && fields.getLong(part) != time.getLong(part)) {
                    return null;
                }
            }
            return time.atZone(requireNonNullElse(fields.query(TemporalQueries.zone()), ZoneOffset.UTC))
                    .toInstant();
        } catch (DateTimeException noSuchDay) {
            return null;
        }
    }

    /** What a pattern leaves out is taken from 1970-01-01. */
    private static LocalDate date(TemporalAccessor fields) {
        LocalDate date = fields.query(TemporalQueries.localDate());
        if (date != null) {
            return date;
        }
        int year = field(fields, ChronoField.YEAR, field(fields, ChronoField.YEAR_OF_ERA, 1970));
        return fields.isSupported(ChronoField.DAY_OF_YEAR)
                ? LocalDate.ofYearDay(year, fields.get(ChronoField.DAY_OF_YEAR))
                : LocalDate.of(
                        year, field(fields, ChronoField.MONTH_OF_YEAR, 1), field(fields, ChronoField.DAY_OF_MONTH, 1));
    }

    private static int field(TemporalAccessor fields, ChronoField field, int otherwise) {
        return fields.isSupported(field) ? fields.get(field) : otherwise;
    }
}
