package dev.tidemark.internal.settings;

import com.google.common.base.CharMatcher;
import java.time.LocalDate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** In an unload's address, {@code {date}} stands for the day of the run, and {@code {date-1}} for the day before. */
public final class DatePlaceholders {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{ *date *(?:([+-]) *(\\d{1,4}) *)?}");

    private DatePlaceholders() {}

    public static boolean occurIn(String address) {
        return PLACEHOLDER.matcher(address).find();
    }

    static String replace(String address, LocalDate day) {
        return PLACEHOLDER
                .matcher(address)
                .replaceAll(found -> day.plusDays(offset(found)).toString());
    }

    /** Whether the address has braces that are no part of a placeholder. */
    public static boolean hasUnknown(String address) {
        return CharMatcher.anyOf("{}").matchesAnyOf(PLACEHOLDER.matcher(address).replaceAll(""));
    }

    private static int offset(MatchResult placeholder) {
        return placeholder.group(1) == null ? 0 : Integer.parseInt(placeholder.group(1) + placeholder.group(2));
    }
}
