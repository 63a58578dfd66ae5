package dev.tidemark.internal.connector.elasticsearch.mapping;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CaseFormat;
import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The {@code format} of a date field: alternatives that are tried in order, as the server does. */
public final class DateFormat {
    /** For a format that the role may not see. Only a full ISO date means the same under nearly all of them. */
    static final DateFormat UNKNOWN = new DateFormat(List.of(requireNonNull(BuiltInDates.named("strict_date"))), false);

    private static final String DEFAULT = "strict_date_optional_time||epoch_millis";
    private static final Pattern ISO_FIRST = Pattern.compile("(strict_)?date_optional_time(_nanos)?(\\|\\|.*)?");
    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,19}(\\.\\d{0,9})?");

    interface Parser {
        /** Returns null or throws {@link DateTimeException} if the text has another form. */
        @Nullable
        Instant parse(String text);

        /** Whether the server reads the text by this alternative, even if it gives no time here. */
        default boolean claims(String text) {
            return false;
        }

        default boolean isMistyped() {
            return false;
        }
    }

    private final List<Parser> alternatives;
    private final boolean isoFirst;

    private DateFormat(List<Parser> alternatives, boolean isoFirst) {
        this.isoFirst = isoFirst;
        this.alternatives = alternatives;
    }

    static DateFormat of(JsonNode field) {
        String tag = field.path("locale").asText("");
        Locale locale = tag.isEmpty() ? Locale.ENGLISH : Locale.forLanguageTag(tag.replace('_', '-'));
        return of(field.path("format").asText(DEFAULT), locale);
    }

    public static DateFormat of(String format) {
        return of(format, Locale.ENGLISH);
    }

    private static DateFormat of(String format, Locale locale) {
        // A leading 8 chose java.time over Joda-Time in version 6, and is still allowed.
        return new DateFormat(
                Splitter.on("||")
                        .splitToStream(format.replaceFirst("^8", ""))
                        .map(alternative -> parser(alternative, locale))
                        .toList(),
                ISO_FIRST.matcher(format).matches());
    }

    /** Whether a full ISO time in UTC is sure to mean what it says. */
    boolean readsIsoFirst() {
        return isoFirst;
    }

    /** Whether the server indexes other times than those that were written. */
    public boolean isMistyped() {
        return alternatives.stream().anyMatch(Parser::isMistyped);
    }

    @Nullable
    public Instant parse(String text) {
        for (Parser alternative : alternatives) {
            try {
                Instant time = alternative.parse(text);
                if (time != null || alternative.claims(text)) {
                    return time;
                }
            } catch (DateTimeException | ArithmeticException otherForm) {
                // The next alternative gets its turn.
            }
        }
        return null;
    }

    private static Parser parser(String format, Locale locale) {
        // Version 7 also takes the names in camel case.
        String name = CaseFormat.LOWER_CAMEL.to(CaseFormat.LOWER_UNDERSCORE, format);
        Parser builtIn =
                switch (name) {
                    case "epoch_millis" -> text -> epoch(text, 3);
                    case "epoch_second" -> text -> epoch(text, 0);
                    default -> BuiltInDates.named(name);
                };
        if (builtIn != null) {
            return builtIn;
        }
        try {
            return new PatternDates(format, locale);
        } catch (IllegalArgumentException nameFromLaterRelease) {
            return text -> null;
        }
    }

    private static @Nullable Instant epoch(String text, int decimals) {
        if (!NUMBER.matcher(text).matches()) {
            return null;
        } else if (text.indexOf('.') < 0) {
            Long whole = Longs.tryParse(text);
            return whole == null ? null : decimals == 0 ? Instant.ofEpochSecond(whole) : Instant.ofEpochMilli(whole);
        }
        BigDecimal seconds = new BigDecimal(text).movePointLeft(decimals);
        BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
        return Instant.ofEpochSecond(
                whole.longValueExact(),
                seconds.subtract(whole).movePointRight(9).longValue());
    }
}
