package dev.tidemark.internal.connector.firestore;

import static java.util.Objects.requireNonNull;

import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.settings.key.Key;
import dev.tidemark.internal.settings.key.Keys;
import dev.tidemark.internal.settings.key.Section;
import dev.tidemark.internal.settings.key.Syntax;
import dev.tidemark.internal.settings.yaml.Setting;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads a Firestore {@code where}: a line of text, a list of conditions, or a map of fields to the values that they must equal. */
final class WhereReader {
    private static final String REMEDY =
            "Write a list of conditions such as [status, \"==\", paid] or {field: status, op: \"==\", value: paid}.";
    static final Set<String> LIST_OPERATORS = Set.of("in", "not-in", "array-contains-any");

    private static final Key<FieldPath> FIELD = Key.of("field", Syntax.text(FieldPath::parse), "The field's path.");
    private static final Key<String> OPERATOR = Key.of("op", Syntax.of(WhereReader::operator), "The operator.");
    private static final Key<Value> VALUE = Key.of("value", Syntax.of(WhereReader::value), "What it compares with.");
    private static final Key<Value> EQUALS = Key.of("equals", VALUE.syntax(), "In place of op and value.");

    private WhereReader() {}

    static List<FirestoreSettings.Condition> read(Setting where) {
        if (!where.isMap() && !where.isList()) {
            return where.as(WhereText::parse);
        } else if (where.isMap() && !isSpelledOut(where)) {
            return where.entries().entrySet().stream()
                    .map(entry -> new FirestoreSettings.Condition(
                            entry.getValue().asPath(entry.getKey()), "==", value(entry.getValue())))
                    .toList();
        }
        boolean single = where.items().stream()
                .findFirst()
                .filter(first -> !first.isList() && !first.isMap())
                .isPresent();
        return (single ? List.of(where) : where.items())
                .stream().map(WhereReader::condition).toList();
    }

    private static boolean isSpelledOut(Setting map) {
        Set<String> keys = map.entries().keySet();
        return keys.contains("field") && (keys.contains("op") || keys.contains("equals"));
    }

    private static FirestoreSettings.Condition condition(Setting setting) {
        if (setting.isMap()) {
            Section section = Keys.of(FIELD, OPERATOR, VALUE, EQUALS).open(setting);
            Setting field = section.setting(FIELD);
            section.exactlyOne(OPERATOR, EQUALS);
            // Here a key with no value is not left out: it compares with null.
            return section.has(EQUALS)
                    ? condition(field, "==", section.setting(EQUALS))
                    : condition(
                            field,
                            section.get(OPERATOR),
                            Optional.ofNullable(setting.entries().get(VALUE.name()))
                                    .orElseGet(() -> section.setting(VALUE)));
        }
        List<Setting> parts = setting.items();
        if (parts.size() != 3) {
            throw setting.error("is not a condition.", REMEDY);
        }
        return condition(parts.get(0), operator(parts.get(1)), parts.get(2));
    }

    private static FirestoreSettings.Condition condition(Setting field, String operator, Setting value) {
        if (LIST_OPERATORS.contains(operator) && !value.isList()) {
            throw value.error("needs a list after " + operator + ".", "Write the values in brackets.");
        }
        return new FirestoreSettings.Condition(field.as(FieldPath::parse), operator, value(value));
    }

    private static String operator(Setting setting) {
        return setting.raw().equals("=")
                ? "=="
                : setting.choice(FirestoreSettings.Condition.OPERATORS, operator -> operator);
    }

    /** Firestore never finds a timestamp by text, so one is written {@code {timestamp: 2026-01-01}}. */
    private static Value value(Setting setting) {
        if (setting.isList()) {
            return new Value.Array(
                    setting.items().stream().map(WhereReader::value).toList());
        } else if (setting.isMap() && setting.entries().keySet().equals(Set.of("timestamp"))) {
            return requireNonNull(setting.entries().get("timestamp"))
                    .as(text -> new Value.Time(Times.parse(text)
                            .orElseThrow(
                                    () -> new IllegalArgumentException("Write a time such as 2026-01-31T12:00:00Z."))));
        }
        return setting.value();
    }
}
