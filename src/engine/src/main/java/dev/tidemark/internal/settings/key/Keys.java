package dev.tidemark.internal.settings.key;

import dev.tidemark.internal.settings.yaml.Setting;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The keys that one YAML map may have, in the order of forms.
 *
 * @param shorthand the key whose value may stand in the place of the map, as in {@code cursor: updatedAt}
 */
public record Keys(
        List<Key<?>> all, List<Rule> rules, @Nullable Key<?> shorthand) {
    public static final Keys NONE = of();

    /**
     * A key at any depth.
     *
     * @param isShorthand whether its value may stand in the place of its section
     */
    public record Nested(List<String> path, Key<?> key, boolean isShorthand) {}

    public static Keys of(Key<?>... keys) {
        return new Keys(List.of(keys), List.of(), null);
    }

    public Keys and(Keys more) {
        return new Keys(
                Stream.concat(all.stream(), more.all.stream()).toList(),
                Stream.concat(rules.stream(), more.rules.stream()).toList(),
                shorthand);
    }

    public Keys with(Rule... more) {
        return and(new Keys(List.of(), List.of(more), null));
    }

    public Keys orJust(Key<?> key) {
        return new Keys(all, rules, key);
    }

    public List<String> names() {
        return all.stream().map(Key::name).distinct().toList();
    }

    /** Every key, each followed by its members. */
    public Stream<Nested> flattened() {
        return flattened(List.of());
    }

    /** The setting as a section that has only these keys and keeps their rules. */
    public Section open(Setting setting) {
        return (shorthand == null || setting.isMap()
                        ? new Section(setting)
                        : new Section(setting, Map.of(shorthand.name(), setting)))
                .allowing(this);
    }

    private Stream<Nested> flattened(List<String> parent) {
        return all.stream().flatMap(key -> {
            List<String> path =
                    Stream.concat(parent.stream(), Stream.of(key.name())).toList();
            return Stream.concat(
                    Stream.of(new Nested(path, key, key.equals(shorthand))),
                    key.syntax().members().flattened(path));
        });
    }
}
