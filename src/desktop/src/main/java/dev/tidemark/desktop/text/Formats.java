package dev.tidemark.desktop.text;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.api.Watermark;
import dev.tidemark.workbench.text.Figures;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import org.jspecify.annotations.Nullable;

/** The short forms that only the window needs; all else is in {@link Figures}. Times are always UTC, as they are in the tables. */
public final class Formats {
    /** In a table, what is not known. */
    public static final String NONE = "–";

    private static final DateTimeFormatter BRIEF = utc("d MMM HH:mm 'UTC'");
    private static final DateTimeFormatter DAY = utc("d MMM uuuu");

    private Formats() {}

    public static String dollars(double dollars) {
        return dollars == 0 ? text("cost.free") : Figures.dollars(dollars);
    }

    /** For a column of amounts. */
    public static String amount(@Nullable Double dollars) {
        if (dollars == null) {
            return NONE;
        }
        return dollars == 0 ? text("cost.free") : dollars < 0.005 ? text("cost.cent") : text("cost.dollars", dollars);
    }

    /** For a column of counts. */
    public static String count(@Nullable Long count) {
        return count == null ? NONE : Figures.number(count);
    }

    public static String brief(Instant time) {
        return BRIEF.format(time);
    }

    public static String ago(Instant time, Instant now) {
        Duration past = Duration.between(time, now);
        if (past.toMinutes() < 0 || past.toDays() >= 30) {
            return DAY.format(time);
        } else if (past.toMinutes() == 0) {
            return text("time.now");
        } else if (past.toHours() == 0) {
            return text("time.minutes", past.toMinutes());
        }
        return past.toDays() == 0 ? text("time.hours", past.toHours()) : text("time.days", past.toDays());
    }

    public static String ahead(Instant time, Instant now) {
        Duration left = Duration.between(now, time).plusSeconds(59);
        if (left.toHours() < 1) {
            return text("time.ahead", text("span.minutes", Math.max(1, left.toMinutes())));
        }
        return text(
                "time.ahead",
                left.toDays() < 1 ? text("span.hours", left.toHours()) : text("span.days", left.toDays()));
    }

    public static String watermark(Watermark watermark) {
        return watermark.instant().map(BRIEF::format).orElseGet(() -> Figures.number(watermark.value()));
    }

    public static DateTimeFormatter utc(String pattern) {
        return DateTimeFormatter.ofPattern(pattern, Texts.LOCALE).withZone(ZoneOffset.UTC);
    }
}
