package dev.tidemark.internal.settings;

import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.document.Value;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads a Firestore {@code where}: a list of conditions, or a map of fields to the values that they must equal. */
final class WhereReader {
    private static final String REMEDY =
            "Write a list of conditions such as [status, \"==\", paid] or {field: status, op: \"==\", value: paid}.";
    private static final Set<String> LIST_OPERATORS = Set.of("in", "not-in", "array-contains-any");

    private WhereReader() {}

    static List<SourceSettings.Condition> read(Setting where) {
        if (where.isMap() && !isSpelledOut(where)) {
            return where.entries().entrySet().stream()
                    .map(entry -> new SourceSettings.Condition(
                            ExportReader.path(entry.getKey(), entry.getValue()), "==", value(entry.getValue())))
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

    private static SourceSettings.Condition condition(Setting setting) {
        if (setting.isMap()) {
            Section section = new Section(setting).allowing("field op value equals");
            Setting field = section.require("field");
            return section.exactlyOne("op", "equals").equals("equals")
                    ? condition(field, "==", section.require("equals"))
                    : condition(
                            field,
                            operator(section.require("op")),
                            Optional.ofNullable(setting.entries().get("value"))
                                    .orElseGet(() -> section.require("value")));
        }
        List<Setting> parts = setting.items();
        if (parts.size() != 3) {
            throw setting.error("is not a condition.", REMEDY);
        }
        return condition(parts.get(0), operator(parts.get(1)), parts.get(2));
    }

    private static SourceSettings.Condition condition(Setting field, String operator, Setting value) {
        if (LIST_OPERATORS.contains(operator) && !value.isList()) {
            throw value.error("needs a list after " + operator + ".", "Write the values in brackets.");
        }
        return new SourceSettings.Condition(field.as(FieldPath::parse), operator, value(value));
    }

    private static String operator(Setting setting) {
        return setting.raw().equals("=")
                ? "=="
                : setting.choice(SourceSettings.Condition.OPERATORS, operator -> operator);
    }

    /** Firestore never finds a timestamp by text, so one is written {@code {timestamp: 2026-01-01}}. */
    private static Value value(Setting setting) {
        if (setting.isList()) {
            return new Value.Array(
                    setting.items().stream().map(WhereReader::value).toList());
        } else if (setting.isMap() && setting.entries().keySet().equals(Set.of("timestamp"))) {
            return new Section(setting)
                    .require("timestamp")
                    .as(text -> new Value.Time(Times.parse(text)
                            .orElseThrow(
                                    () -> new IllegalArgumentException("Write a time such as 2026-01-31T12:00:00Z."))));
        }
        return setting.value();
    }
}
