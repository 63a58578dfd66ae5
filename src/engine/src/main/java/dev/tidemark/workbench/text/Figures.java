package dev.tidemark.workbench.text;

import com.google.errorprone.annotations.FormatMethod;
import dev.tidemark.api.Cost;
import dev.tidemark.api.Watermark;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Numbers and times for people, the same in the terminal and the window, in every locale and time zone. */
public final class Figures {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private Figures() {}

    public static String number(long number) {
        return format("%,d", number);
    }

    public static String count(long number, String noun) {
        return number(number) + " " + noun + (number == 1 ? "" : noun.endsWith("ch") ? "es" : "s");
    }

    /** Such as {@code 8.1 M}. */
    public static String shortNumber(long number) {
        return number < 10_000 ? number(number) : scaled(number, "", "k", "M", "B", "T");
    }

    public static String bytes(long bytes) {
        return scaled(bytes, "B", "kB", "MB", "GB", "TB", "PB");
    }

    /** A slow rate keeps its fraction, so that it does not read as none. */
    public static String rate(double perSecond) {
        return (perSecond > 0 && perSecond < 9.95
                        ? format("%.1f", Math.max(0.1, perSecond))
                        : shortNumber(Math.round(perSecond)))
                + "/s";
    }

    public static String duration(Duration duration) {
        if (duration.toSeconds() < 60) {
            return duration.toSeconds() < 10 && duration.toMillisPart() != 0
                    ? format("%.1f s", duration.toMillis() / 1000.0)
                    : duration.toSeconds() + " s";
        } else if (duration.toHours() == 0) {
            return duration.toMinutes() + " min" + part(duration.toSecondsPart(), "s");
        }
        return duration.toDays() == 0
                ? duration.toHours() + " h" + part(duration.toMinutesPart(), "min")
                : duration.toDays() + " d" + part(duration.toHoursPart(), "h");
    }

    /** Neither 0% nor 100% unless it is exactly that. */
    public static String percent(double share) {
        if (share > 0 && share < 0.01) {
            return "<1%";
        }
        return Math.min(Math.round(share * 100), share < 1 ? 99 : 100) + "%";
    }

    public static String time(Instant time) {
        return TIME.format(time);
    }

    public static String position(Watermark position) {
        return position.instant().map(Figures::time).orElseGet(position::toString);
    }

    public static String cost(Cost cost) {
        List<String> parts = new ArrayList<>();
        if (cost.sourceReads() > 0) {
            parts.add(count(cost.sourceReads(), "document read"));
        }
        if (cost.bytesBilled() > 0) {
            parts.add(bytes(cost.bytesBilled()) + " billed");
        }
        if (parts.isEmpty()) {
            return "nothing is billed";
        }
        return dollars(cost.dollars()) + " for " + String.join(" and ", parts);
    }

    public static String dollars(double dollars) {
        return dollars < 0.01 ? "under $0.01" : format("about $%,.2f", dollars);
    }

    /** A constant's name as a word. */
    public static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    private static String scaled(long number, String... units) {
        double value = (double) number;
        int unit = 0;
        for (; value >= 999.5 && unit < units.length - 1; unit++) {
            value /= 1000;
        }
        return (value < 9.95 ? format("%.1f", value).replace(".0", "") : format("%.0f", value)) + " " + units[unit];
    }

    private static String part(int amount, String unit) {
        return amount == 0 ? "" : " " + amount + " " + unit;
    }

    @FormatMethod
    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
