package dev.tidemark.internal.settings;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes, durations and counts as people write them. Each method throws {@link IllegalArgumentException} with a remedy. */
public final class Units {
    private static final Pattern SIZE =
            Pattern.compile("(\\d{1,18}(?:\\.\\d{1,9})?)(?:([kmgt])(i)?|(kilo|mega|giga|tera))?(?:b|bytes?)?");
    private static final Pattern TERM = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?)([a-z]+)");
    private static final Pattern COUNT =
            Pattern.compile("\\d{1,18}|\\d{1,3}([,_'])\\d{3}(?:\\1\\d{3})*|\\d{1,3}(?:\\.\\d{3}){2,}");
    private static final Pattern SHORT_COUNT = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,2})?)(?:([km])|e\\+?(\\d))");

    private Units() {}

    /** {@code 200MB} is decimal and {@code 200MiB} binary. */
    public static long bytes(String text) {
        Matcher size = SIZE.matcher(compact(text));
        if (!size.matches()) {
            throw new IllegalArgumentException("Write a size such as 200MB or 1.5GiB.");
        }
        String prefix = size.group(2) != null ? size.group(2) : size.group(4);
        int power = prefix == null ? 0 : 1 + "kmgt".indexOf(prefix.charAt(0));
        BigDecimal unit =
                BigDecimal.valueOf(size.group(3) == null ? 1000 : 1024).pow(power);
        return new BigDecimal(size.group(1))
                .multiply(unit)
                .min(BigDecimal.valueOf(Long.MAX_VALUE))
                .longValue();
    }

    /** {@code 5m}, {@code 5 minutes}, {@code 1h30m} or {@code PT5M}. */
    public static Duration duration(String text) {
        String terms = compact(text).replaceFirst("^p(\\d+d)?t", "$1").replaceFirst("^p(\\d+[dw])$", "$1");
        Matcher term = TERM.matcher(terms);
        long millis = 0;
        int at = 0;
        while (term.region(at, terms.length()).lookingAt()) {
            millis += new BigDecimal(term.group(1))
                    .multiply(BigDecimal.valueOf(unit(term.group(2)).toMillis()))
                    .longValue();
            at = term.end();
        }
        if (at == 0
                || at < terms.length()
                || millis < 0
                || millis > Duration.ofDays(36_500).toMillis()) {
            throw notADuration();
        }
        return Duration.ofMillis(millis);
    }

    /** {@code 1000000}, {@code 1,000,000}, {@code 1e6} or {@code 1M}. {@code 1.000} could be two numbers, so it is none. */
    public static long count(String text) {
        String compact = compact(text);
        Matcher shortened = SHORT_COUNT.matcher(compact);
        try {
            if (COUNT.matcher(compact).matches()) {
                return Long.parseLong(compact.replaceAll("\\D", ""));
            } else if (shortened.matches()) {
                int zeros = shortened.group(2) == null
                        ? Integer.parseInt(shortened.group(3))
                        : shortened.group(2).equals("k") ? 3 : 6;
                return new BigDecimal(shortened.group(1)).movePointRight(zeros).longValueExact();
            }
        } catch (ArithmeticException | NumberFormatException e) {
            throw new IllegalArgumentException("Write a smaller whole number.", e);
        }
        throw new IllegalArgumentException("Write a whole number such as 50000.");
    }

    /** In the largest unit that holds it exactly. */
    public static String writeBytes(long bytes) {
        List<String> units = List.of("B", "kB", "MB", "GB");
        int power = 0;
        long number = bytes;
        for (; number != 0 && number % 1000 == 0 && power < units.size() - 1; power++) {
            number /= 1000;
        }
        return number + units.get(power);
    }

    /** In the largest unit that holds it exactly. */
    public static String writeDuration(Duration duration) {
        for (String name : duration.isZero() ? List.of("s") : List.of("d", "h", "m", "s")) {
            if (duration.toMillis() % unit(name).toMillis() == 0) {
                return duration.dividedBy(unit(name)) + name;
            }
        }
        return duration.toMillis() + "ms";
    }

    private static Duration unit(String name) {
        return switch (name) {
            case "ms", "milli", "millis", "millisecond", "milliseconds" -> Duration.ofMillis(1);
            case "s", "sec", "secs", "second", "seconds" -> Duration.ofSeconds(1);
            case "m", "min", "mins", "minute", "minutes" -> Duration.ofMinutes(1);
            case "h", "hr", "hrs", "hour", "hours" -> Duration.ofHours(1);
            case "d", "day", "days" -> Duration.ofDays(1);
            case "w", "week", "weeks" -> Duration.ofDays(7);
            default -> throw notADuration();
        };
    }

    private static IllegalArgumentException notADuration() {
        return new IllegalArgumentException("Write a duration such as 30s, 5m, 2h or 1d.");
    }

    private static String compact(String text) {
        return text.replaceAll("[\\s\\p{Z}]", "").toLowerCase(Locale.ROOT);
    }
}
