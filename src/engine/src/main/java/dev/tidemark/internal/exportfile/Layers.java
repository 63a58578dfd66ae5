package dev.tidemark.internal.exportfile;

import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.settings.key.Key;
import dev.tidemark.internal.settings.yaml.Setting;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/** Lays an override over the settings of its file. Sections are merged key by key, and no mask is lifted. */
final class Layers {
    /** Their keys belong together: the token of one function must not go to the address of another. */
    private static final Set<Key<?>> REPLACED_WHOLE = Set.of(ExportKeys.TRANSFORM, ExportKeys.DELETED);

    private Layers() {}

    static Setting apply(Setting file, Setting override) {
        Map<String, Setting> merged = written(file);
        Map<String, Setting> own = written(override);
        for (Key<?> key : ExportKeys.ALL.all()) {
            Setting value = own.get(key.name());
            if (value != null) {
                merged.merge(key.name(), value, (below, above) -> section(key, below, above));
            }
        }
        return file.withEntries(merged);
    }

    /** The keys that have a value. */
    static Map<String, Setting> written(Setting map) {
        Map<String, Setting> entries = new LinkedHashMap<>(map.isNull() ? Map.of() : map.entries());
        entries.values().removeIf(Setting::isNull);
        return entries;
    }

    /** The keys of a section, which may be written in short, as in {@code cursor: updatedAt}. */
    static Map<String, Setting> spelledOut(Key<?> key, Setting section) {
        Key<?> shorthand = key.syntax().members().shorthand();
        return shorthand == null || section.isMap()
                ? written(section)
                : new LinkedHashMap<>(Map.of(shorthand.name(), section));
    }

    private static Setting section(Key<?> key, Setting below, Setting above) {
        boolean hasKeys = key.equals(ExportKeys.SOURCE)
                || key.equals(ExportKeys.DESTINATION)
                || !key.syntax().members().all().isEmpty();
        if (!hasKeys || REPLACED_WHOLE.contains(key)) {
            return above;
        }
        Map<String, Setting> merged = spelledOut(key, below);
        spelledOut(key, above)
                .forEach((name, value) -> merged.merge(
                        name, value, key.equals(ExportKeys.FIELDS) ? fieldRule(name) : (old, later) -> later));
        return above.withEntries(merged);
    }

    private static BinaryOperator<Setting> fieldRule(String name) {
        return switch (name) {
            case "exclude", "hash" ->
                (below, above) -> above.withItems(Stream.concat(below.items().stream(), above.items().stream())
                        .toList());
            case "rename", "types" ->
                (below, above) -> {
                    Map<String, Setting> rules = written(below);
                    rules.putAll(written(above));
                    return above.withEntries(rules);
                };
            case "include" -> Layers::narrowed;
            default -> (below, above) -> above;
        };
    }

    /** What the file's {@code include} leaves out is masked as surely as by {@code exclude}. */
    private static Setting narrowed(Setting below, Setting above) {
        List<FieldPath> allowed = FieldRulesReader.PATHS.reader().apply(below);
        List<FieldPath> wanted = FieldRulesReader.PATHS.reader().apply(above);
        boolean widens = wanted.isEmpty()
                || wanted.stream().anyMatch(path -> allowed.stream().noneMatch(path::startsWith));
        if (widens && !allowed.isEmpty()) {
            throw above.error(
                    "would export fields that " + below.name() + " leaves out.",
                    "An override can only narrow that list. Add the fields there, or move the list into overrides.");
        }
        return above;
    }
}
