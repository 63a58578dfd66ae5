package dev.tidemark.workbench.editing;

import static java.util.stream.Collectors.toUnmodifiableMap;

import dev.tidemark.internal.exportfile.ExportKeys;
import dev.tidemark.internal.exportfile.MemberNames;
import dev.tidemark.internal.exportfile.SetKeys;
import dev.tidemark.workbench.yaml.YamlText;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Where in a file's text the settings of one export are: at its top, or in a member's override with the top behind it.
 *
 * @param own the path of the override; empty for the top
 */
record TextLayer(YamlText yaml, List<String> own) {
    private static final String OVERRIDES = SetKeys.OVERRIDES.name();

    /** The sections that a single value may stand for, with the key of that value. */
    private static final Map<String, String> SHORTHANDS = ExportKeys.ALL
            .flattened()
            .filter(nested -> nested.isShorthand() && nested.path().size() == 2)
            .collect(toUnmodifiableMap(
                    nested -> nested.path().get(0), nested -> nested.path().get(1)));

    static List<String> placeOf(String member, YamlText yaml) {
        return List.of(OVERRIDES, overrideOf(member, yaml));
    }

    /** Whether an override's list adds to the file's, and does not take its place. */
    static boolean addsUp(List<String> path) {
        return path.equals(List.of("fields", "exclude")) || path.equals(List.of("fields", "hash"));
    }

    /** The values that hold at the path, whether they are written here or inherited. */
    List<String> list(List<String> path) {
        List<String> written = written(own, path);
        // The file's cursor is only a preference, which a member may not have taken.
        if (own.isEmpty() || path.equals(List.of("cursor")) || path.equals(List.of("cursor", "field"))) {
            return written;
        } else if (addsUp(path)) {
            return Stream.concat(yaml.list(path).stream(), written.stream())
                    .distinct()
                    .toList();
        }
        return written.isEmpty() && yaml.keys(at(path)).isEmpty() ? written(List.of(), path) : written;
    }

    /** Whether a value is written in this layer itself. */
    boolean has(List<String> path) {
        return !written(own, path).isEmpty();
    }

    private List<String> written(List<String> under, List<String> path) {
        List<String> values =
                yaml.list(Stream.concat(under.stream(), path.stream()).toList());
        return values.isEmpty() && path.size() == 2 && path.get(1).equals(SHORTHANDS.get(path.get(0)))
                ? written(under, path.subList(0, 1))
                : values;
    }

    /** With the section as a map, if it was written in short. */
    YamlText spelledOut(String section) {
        String key = SHORTHANDS.get(section);
        return key == null
                ? yaml
                : yaml.get(at(List.of(section)))
                        .map(value -> yaml.set(at(List.of(section, key)), value))
                        .orElse(yaml);
    }

    List<String> at(List<String> path) {
        return Stream.concat(own.stream(), path.stream()).toList();
    }

    /** The key that the file already has for this member alone, or else its name. */
    private static String overrideOf(String member, YamlText yaml) {
        List<String> keys = yaml.keys(List.of(OVERRIDES));
        List<String> indices = yaml.list(List.of("source", "indices"));
        return keys.contains(member)
                ? member
                : keys.stream()
                        .filter(key -> !key.contains("*") || indices.contains(key))
                        .filter(key -> member.equals(yaml.get(List.of(OVERRIDES, key, SetKeys.NAME.name()))
                                .orElseGet(() -> MemberNames.of(key))))
                        .findFirst()
                        .orElse(member);
    }
}
