package dev.tidemark.internal.exportfile;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.settings.Addresses;
import dev.tidemark.internal.settings.FieldRules;
import dev.tidemark.internal.settings.key.Input;
import dev.tidemark.internal.settings.key.Key;
import dev.tidemark.internal.settings.key.Keys;
import dev.tidemark.internal.settings.key.Rule;
import dev.tidemark.internal.settings.key.Section;
import dev.tidemark.internal.settings.key.Syntax;
import dev.tidemark.internal.settings.yaml.Setting;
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

    static final Syntax<List<FieldPath>> PATHS =
            Syntax.of(FieldRulesReader::path).list();

    private static final Key<List<FieldPath>> INCLUDE = Key.of("include", PATHS, "Export only these paths.")
            .shown(Input.export("Export only these fields").prompt("All").wide());
    private static final Key<List<FieldPath>> EXCLUDE = Key.of("exclude", PATHS, "Leave out these paths.")
            .shown(Input.export("Exclude").hint("A * stands for any one name.").prompt("None"));
    private static final Key<List<FieldPath>> HASH = Key.of(
                    "hash", PATHS, "Replace the values of these paths with a keyed hash.")
            .shown(Input.export("Hash").prompt("None"));
    private static final Key<Secret> HASH_KEY = Key.of(
                    "hashKey", Syntax.secret(), "The secret for hash, such as ${env:NAME}.")
            .shown(Input.export("Hash key").hint("Another key gives other hashes."));
    private static final Key<Map<FieldPath, String>> RENAME =
            Key.of("rename", byPath(Addresses::column), "Column names by path.");
    private static final Key<Map<FieldPath, FieldRules.TypeOverride>> TYPES = Key.of(
            "types", byPath(FieldRulesReader::type), "Column types by path, such as NUMERIC or REPEATED STRING.");
    private static final Key<FieldRules.NewFields> NEW = Key.of(
                    "new",
                    Syntax.choice(List.of(FieldRules.NewFields.values())),
                    "What happens to a field that an existing table has no column for.")
            .orElse("add")
            .shown(Input.export("When a field is new").choices("Add a column", "Put it into _extra", "Stop the run"));

    static final Syntax<FieldRules> SYNTAX = Syntax.section(
            Keys.of(INCLUDE, EXCLUDE, HASH, HASH_KEY, RENAME, TYPES, NEW)
                    .with(Rule.needs(
                            HASH,
                            HASH_KEY,
                            "needs a hashKey, or anyone could find the values by guessing.",
                            "Add hashKey: ${env:NAME} to fields, with a long random secret.")),
            FieldRulesReader::read);

    private FieldRulesReader() {}

    private static FieldRules read(Section fields) {
        List<FieldPath> hash = fields.find(HASH).orElse(List.of());
        return new FieldRules(
                fields.find(INCLUDE).orElse(List.of()),
                fields.find(EXCLUDE).orElse(List.of()),
                hash,
                hash.isEmpty() ? null : fields.get(HASH_KEY),
                fields.find(RENAME).orElse(Map.of()),
                fields.find(TYPES).orElse(Map.of()),
                fields.get(NEW));
    }

    private static FieldPath path(Setting path) {
        // Read as one name, "email, phone" would match nothing and leave both fields unmasked.
        if (path.raw().matches("[^`,]*+,.*")) {
            throw path.error(
                    "holds a comma.",
                    "Write a list in brackets, such as [email, phone], or put the name in backticks.");
        }
        return path.as(FieldPath::parse);
    }

    private static <T> Syntax<Map<FieldPath, T>> byPath(Function<String, T> parser) {
        return Syntax.of(
                        map -> {
                            Map<FieldPath, T> rules = new LinkedHashMap<>();
                            map.entries().forEach((path, value) -> rules.put(value.asPath(path), value.as(parser)));
                            return Collections.unmodifiableMap(rules);
                        },
                        "object")
                .with("additionalProperties", Map.of("type", "string"));
    }

    private static FieldRules.TypeOverride type(String text) {
        String upper = text.toUpperCase(Locale.ROOT);
        Matcher repeated = REPEATED.matcher(upper);
        String name = repeated.matches() ? repeated.replaceFirst("$1$2$3$4") : upper;
        if (name.equals(FieldRules.TypeOverride.SECONDS)) {
            return new FieldRules.TypeOverride(ColumnType.TIMESTAMP, !name.equals(upper), true);
        }
        EnumSet<ColumnType> types = EnumSet.complementOf(EnumSet.of(ColumnType.OTHER));
        return types.stream()
                .filter(type -> type.name().equals(SYNONYMS.getOrDefault(name, name)))
                .map(type -> new FieldRules.TypeOverride(type, !name.equals(upper)))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("Write one of " + types + " or "
                        + FieldRules.TypeOverride.SECONDS + ", or REPEATED and one of them."));
    }
}
