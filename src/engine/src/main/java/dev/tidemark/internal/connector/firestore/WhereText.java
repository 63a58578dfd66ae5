package dev.tidemark.internal.connector.firestore;

import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.document.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads conditions as a person types them: {@code status == paid and total > 100}. */
final class WhereText {
    private static final String QUOTED = "\"[^\"]*+\"|'[^']*+'|“[^”]*+”";
    private static final String WORD = "[^\\s\"'“\\[\\],=<>!]++";
    private static final Pattern ITEM = Pattern.compile("\\G\\s*+(" + QUOTED + "|" + WORD + ")\\s*+(?:,|$)");
    private static final Pattern CONDITION = Pattern.compile("(?i)\\G(?<field>(?:`[^`]*+`|[^\\s`=<>!])++)"
            + "\\s*+(?<operator>[=!<>]=|[=<>]|(?<=\\s)(?:not-in|in|array-contains-any|array-contains)\\b)\\s*+"
            + "(?<value>\\[(?:" + QUOTED + "|[^\\]])*+]|" + QUOTED + "|" + WORD + ")(?:\\s++and\\s++(?=\\S)|$)");

    private static final String REMEDY =
            "Write conditions such as status == paid and total > 100. Put text with spaces in quotes,"
                    + " and for a choice write status in [paid, shipped]";

    private WhereText() {}

    /** @throws IllegalArgumentException with the remedy as its message */
    static List<FirestoreSettings.Condition> parse(String text) {
        return all(CONDITION, text, found -> {
            String operator = found.group("operator").toLowerCase(Locale.ROOT);
            Value value = value(found.group("value"));
            if (WhereReader.LIST_OPERATORS.contains(operator) && !(value instanceof Value.Array)) {
                throw new IllegalArgumentException("Write the values after " + operator + " in brackets");
            }
            return new FirestoreSettings.Condition(
                    FieldPath.parse(found.group("field")), operator.equals("=") ? "==" : operator, value);
        });
    }

    /** Without quotes, what looks like a number, a time or a truth value is one. */
    private static Value value(String written) {
        if (written.startsWith("[")) {
            return new Value.Array(all(ITEM, written.substring(1, written.length() - 1), item -> value(item.group(1))));
        } else if (written.matches("(?s)" + QUOTED)) {
            return new Value.Text(written.substring(1, written.length() - 1));
        } else if (written.matches("true|false|null|-?(0|[1-9]\\d*)(\\.\\d+)?")) {
            return JsonValues.parse(written);
        }
        return written.matches("\\d{4}-\\d\\d-\\d\\d(T.*)?")
                ? new Value.Time(Times.parse(written)
                        .orElseThrow(() -> new IllegalArgumentException(
                                "Write a time such as 2026-01-31 or 2026-01-31T12:00:00Z")))
                : new Value.Text(written);
    }

    /** The matches have to make up the whole text. */
    private static <T> List<T> all(Pattern pattern, String text, Function<Matcher, T> reader) {
        List<T> read = new ArrayList<>();
        Matcher found = pattern.matcher(text);
        for (int end = 0; end < text.length(); end = found.end()) {
            if (!found.find()) {
                throw new IllegalArgumentException(REMEDY);
            }
            read.add(reader.apply(found));
        }
        return read;
    }
}
