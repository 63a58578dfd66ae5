package dev.tidemark.internal.schema;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import java.util.Collection;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Tells a map whose names are data, such as ids or dates, from a structure whose names should be columns. */
final class DataKeys {
    private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');

    /** Numbers, dates, times and addresses in digits; UUIDs and digests; e-mail addresses; URLs. */
    private static final Pattern VALUE = Pattern.compile("[+-]?\\d[\\d\\s_.,:/+TWQZ-]*+"
            + "|(?=\\D*+\\d)[\\p{XDigit}-]{16,}+"
            + "|[^@\\s]++@[^@\\s.]++\\.[^@\\s]++"
            + "|https?://.*+");

    /** Such as {@code u1041} or {@code day_2026_11_01}. One alone may be a standard's name, such as {@code iso3166}. */
    private static final Pattern NUMBERED = Pattern.compile("\\D{1,20}+\\d{4}[\\d_-]*+");

    private static final Pattern LETTERS_AND_DIGITS = Pattern.compile("[A-Za-z0-9]{10,}+");
    private static final Pattern WORD = Pattern.compile("[A-Z]?[a-z]++|[A-Z]+(?![a-z])|\\d++");

    private DataKeys() {}

    /** Whether the names speak for themselves, so that more documents would not change the answer. */
    static boolean areCertain(Shape map) {
        Collection<String> names = map.fields.keySet();
        long ids = names.stream()
                .filter(name -> VALUE.matcher(name).matches()
                        || isRandom(name)
                        || (names.size() > 1 && NUMBERED.matcher(name).matches()))
                .count();
        return map.overflow || ids * 2 > names.size();
    }

    /**
     * Whether each object has so few of these names that they must be data. It takes fewer names if new ones keep coming,
     * or if they have digits.
     */
    static boolean areSparse(Shape map, Collection<String> names) {
        List<Long> values = names.stream()
                .map(name -> requireNonNull(map.fields.get(name)).counts.total())
                .toList();
        int count = names.size();
        double filled = (double) values.stream().mapToLong(n -> n).sum() / ((double) count * (double) map.objects);
        long once = values.stream().filter(n -> n == 1).count();
        long withDigits = names.stream()
                .filter(name -> DIGIT.matchesAnyOf(name) || name.contains("@"))
                .count();
        long stems = names.stream().map(DIGIT::removeFrom).distinct().count();
        return map.overflow
                || (count >= 200 && filled < 0.05)
                || (count >= 24 && filled < 0.2 && once * 2 > count && once * 100 > map.objects)
                || (count >= 8 && filled < 0.25 && withDigits * 10 >= count * 9L)
                || (count >= 4 && filled < 0.4 && stems == 1);
    }

    /**
     * Random letters and digits fall into "words" of about two characters, and a name in camel case into longer ones.
     * Without capitals, the sign is digits in many places.
     */
    private static boolean isRandom(String name) {
        return LETTERS_AND_DIGITS
                .matcher(name)
                .results()
                .map(MatchResult::group)
                .anyMatch(run -> {
                    List<String> words =
                            WORD.matcher(run).results().map(MatchResult::group).toList();
                    return run.length() < (run.length() >= 20 ? 3.2 : 2.4) * words.size()
                            || words.stream().filter(DIGIT::matchesAllOf).count() >= (run.length() >= 20 ? 2 : 3);
                });
    }
}
