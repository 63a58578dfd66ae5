package dev.tidemark.internal.connector.elasticsearch.mapping;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Letters that other languages' date patterns use, and that mean something else in Java's. The server takes
 * {@code yyyy-MM-DD} and then indexes 2026-09-25 as the 25th day of the year.
 */
public final class PatternTypos {
    private static final Pattern TOKEN = Pattern.compile("'[^']*'|([A-Za-z])\\1*");
    private static final String MINUTE_IN_A_DATE = "(?<=[yudD])m(?!s)|(?<![HhKk])m(?=[yudD])";

    private PatternTypos() {}

    /** The pattern that was meant, which for a sound one is the same. */
    public static String corrected(String pattern) {
        List<MatchResult> fields = TOKEN.matcher(pattern)
                .results()
                .filter(token -> token.group(1) != null)
                .toList();
        StringBuilder letters = new StringBuilder();
        fields.forEach(field -> letters.append(field.group(1)));
        String meant = correctedLetters(letters.toString());
        StringBuilder corrected = new StringBuilder(pattern);
        for (int i = 0; i < fields.size(); i++) {
            MatchResult field = fields.get(i);
            // Three letters are a month's name, a day of the year or milliseconds, which nobody writes by mistake.
            if (field.group().length() <= 2 || meant.charAt(i) == 'y') {
                corrected.replace(
                        field.start(),
                        field.end(),
                        meant.substring(i, i + 1).repeat(field.group().length()));
            }
        }
        return corrected.toString();
    }

    /** @param written one letter for each field of the pattern */
    private static String correctedLetters(String written) {
        String letters = written.contains("w") ? written : written.replace('Y', 'y');
        letters = letters.matches(".*[aB].*") ? letters : letters.replaceAll("[hK]", "H");
        if (letters.replaceFirst(MINUTE_IN_A_DATE, "M").replaceAll("[^ML]", "").length() > 1) {
            letters = letters.replaceFirst("(?<=[HhKk])M", "m");
        }
        letters = letters.matches(".*[ML].*") ? letters : letters.replaceFirst(MINUTE_IN_A_DATE, "M");
        letters = letters.matches(".*[ML].*") && !letters.contains("d") ? letters.replace('D', 'd') : letters;
        return letters.contains("s") ? letters : letters.replaceFirst("(?<=m)S", "s");
    }
}
