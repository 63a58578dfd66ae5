package dev.tidemark.internal.settings;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.FieldPath;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the {@code fields} section. */
final class FieldRulesReader {
    private static final Pattern REPEATED =
            Pattern.compile("REPEATED\\s+(\\w+)|ARRAY\\s*<\\s*(\\w+)\\s*>|(\\w+)\\s*\\[]|(\\w+)\\s+REPEATED");
    private static final Map<String, String> SYNONYMS = Map.of(
            "INTEGER", "INT64", "INT", "INT64", "FLOAT", "FLOAT64", "DOUBLE", "FLOAT64", "BOOLEAN", "BOOL", "STRUCT",
            "RECORD", "TEXT", "STRING");

    private FieldRulesReader() {}

    static FieldRules read(Setting setting) {
        Section fields = new Section(setting).allowing("include exclude hash hashKey rename types new");
        List<FieldPath> hash = paths(fields, "hash");
        if (!hash.isEmpty() && fields.find("hashKey").isEmpty()) {
            throw fields.require("hash")
                    .error(
                            "needs a hashKey, or anyone could find the values by guessing.",
                            "Add hashKey: ${env:NAME} to fields, with a long random secret.");
        }
        return new FieldRules(
                paths(fields, "include"),
                paths(fields, "exclude"),
                hash,
                hash.isEmpty() ? null : fields.require("hashKey").secret(),
                byPath(fields, "rename", name -> name.as(FieldRulesReader::columnName)),
                byPath(fields, "types", type -> type.as(FieldRulesReader::type)),
                fields.find("new")
                        .map(choice -> choice.choice(FieldRules.NewFields.class))
                        .orElse(FieldRules.NewFields.ADD));
    }

    static List<FieldPath> paths(Section section, String key) {
        return section.list(key, path -> {
            // Read as one name, "email, phone" would match nothing and leave both fields unmasked.
            if (path.raw().matches("[^`]*,.*")) {
                throw path.error(
                        "holds a comma.",
                        "Write a list in brackets, such as [email, phone], or put the name in backticks.");
            }
            return path.as(FieldPath::parse);
        });
    }

    private static <T> Map<FieldPath, T> byPath(Section fields, String key, Function<Setting, T> reader) {
        Map<FieldPath, T> rules = new LinkedHashMap<>();
        fields.find(key)
                .ifPresent(map -> map.entries()
                        .forEach((path, value) -> rules.put(ExportReader.path(path, value), reader.apply(value))));
        return Collections.unmodifiableMap(rules);
    }

    private static String columnName(String text) {
        if (!text.matches("[A-Za-z_]\\w{0,299}")) {
            throw new IllegalArgumentException(
                    "A column's name has ASCII letters, digits and underscores, and starts with no digit.");
        }
        return text;
    }

    private static FieldRules.TypeOverride type(String text) {
        String upper = text.toUpperCase(Locale.ROOT);
        Matcher repeated = REPEATED.matcher(upper);
        String name = repeated.matches() ? repeated.replaceFirst("$1$2$3$4") : upper;
        EnumSet<ColumnType> types = EnumSet.complementOf(EnumSet.of(ColumnType.OTHER));
        return types.stream()
                .filter(type -> type.name().equals(SYNONYMS.getOrDefault(name, name)))
                .map(type -> new FieldRules.TypeOverride(type, !name.equals(upper)))
                .findFirst()
                .orElseThrow(
                        () -> new IllegalArgumentException("Write one of " + types + ", or REPEATED and one of them."));
    }
}
