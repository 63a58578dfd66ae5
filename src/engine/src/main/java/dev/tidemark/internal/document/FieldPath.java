package dev.tidemark.internal.document;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The way to a field, written {@code customer.city}. A name with a dot, bracket or backtick in it goes in backticks. */
public record FieldPath(List<String> segments) {
    public static final FieldPath ROOT = new FieldPath(List.of());

    /** Stands for the document's own id in {@code key}, {@code hash} and {@code rename}. */
    public static final FieldPath ID = of("_id");

    private static final Pattern SEGMENT = Pattern.compile("`((?:[^`\\\\]++|\\\\.)*+)`|([^.`]++)", Pattern.DOTALL);
    private static final Pattern ESCAPE = Pattern.compile("\\\\(?:u(\\p{XDigit}{4})|(.))", Pattern.DOTALL);
    private static final Pattern PLAIN = Pattern.compile("[^.`\\[\\p{Cc}]+");

    public FieldPath {
        segments = List.copyOf(segments);
    }

    public static FieldPath of(String... segments) {
        return new FieldPath(List.of(segments));
    }

    /** @throws IllegalArgumentException if the text is no path */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static FieldPath parse(String text) {
        List<String> segments = new ArrayList<>();
        Matcher matcher = SEGMENT.matcher(text);
        for (int at = 0; matcher.region(at, text.length()).lookingAt(); at = matcher.end() + 1) {
            segments.add(matcher.group(1) == null ? matcher.group(2) : unescape(matcher.group(1)));
            if (matcher.end() == text.length()) {
                return new FieldPath(segments);
            }
            if (text.charAt(matcher.end()) != '.') {
                break;
            }
        }
        throw new IllegalArgumentException("Write a field as name or outer.inner, with unusual names in backticks.");
    }

    public FieldPath child(String name) {
        List<String> longer = new ArrayList<>(segments);
        longer.add(name);
        return new FieldPath(longer);
    }

    /** The field that holds the value of a source path's wildcard of this name. */
    public FieldPath asWildcard() {
        return of("{" + dotted() + "}");
    }

    /** The last segment. */
    public String name() {
        return segments.get(segments.size() - 1);
    }

    public boolean startsWith(FieldPath prefix) {
        return segments.size() >= prefix.segments.size()
                && segments.subList(0, prefix.segments.size()).equals(prefix.segments);
    }

    /** The value at this path, or {@link Value#NULL}. Flattened logs spell {@code a.b} as one name; that counts too. */
    public Value find(Value.Struct root) {
        Value current = root;
        for (int i = 0; i < segments.size(); i++) {
            if (!(current instanceof Value.Struct struct)) {
                return Value.NULL;
            }
            current = struct.fields().get(segments.get(i));
            if (current == null) {
                return struct.fields().getOrDefault(String.join(".", segments.subList(i, segments.size())), Value.NULL);
            }
        }
        return current;
    }

    /** The names joined by dots with no quoting, as Elasticsearch spells a field. */
    public String dotted() {
        return String.join(".", segments);
    }

    @JsonValue
    @Override
    public String toString() {
        return segments.stream().map(FieldPath::quote).collect(joining("."));
    }

    public static String quote(String name) {
        if (PLAIN.matcher(name).matches()) {
            return name;
        }
        StringBuilder quoted = new StringBuilder("`");
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            if (Character.isISOControl(c)) {
                quoted.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                quoted.append(c == '`' || c == '\\' ? "\\" : "").append(c);
            }
        }
        return quoted.append('`').toString();
    }

    private static String unescape(String quoted) {
        return ESCAPE.matcher(quoted)
                .replaceAll(escape -> Matcher.quoteReplacement(
                        escape.group(1) == null
                                ? escape.group(2)
                                : Character.toString(HexFormat.fromHexDigits(escape.group(1)))));
    }
}
