package dev.tidemark.internal.settings.key;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.settings.yaml.Setting;
import dev.tidemark.internal.support.Words;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The keys of one YAML map. A key with no value counts as left out. */
public final class Section {
    private final Setting owner;
    private final Map<String, Setting> entries;

    public Section(Setting owner) {
        this(owner, owner.entries());
    }

    public Section(Setting owner, Map<String, Setting> entries) {
        this.owner = owner;
        this.entries = entries;
    }

    /** Refuses any other key, since a misspelled one would silently change what is exported, and then a broken rule. */
    public Section allowing(Keys keys) {
        allowing(keys.names());
        for (Rule rule : keys.rules()) {
            if (rule.isBroken().test(this)) {
                throw error(rule.key(), rule.problem(), rule.remedy());
            }
        }
        return this;
    }

    public Section allowing(List<String> known) {
        entries.forEach((key, value) -> {
            if (!known.contains(key)) {
                throw unknown(key, value, known);
            }
        });
        return this;
    }

    /** These keys, and for those left out the other section's. */
    public Section over(Section defaults) {
        Map<String, Setting> merged = new LinkedHashMap<>(defaults.entries);
        merged.putAll(entries);
        return new Section(owner, merged);
    }

    /** A section with no keys, which has only their defaults. */
    public Section emptied() {
        return new Section(owner, Map.of());
    }

    /** With a value that stands in no file. */
    public Section with(Key<?> key, String text) {
        return new Section(owner, Map.of(key.name(), owner.literal(key.name(), text))).over(this);
    }

    /** Whatever their keys. */
    public Map<String, Setting> entries() {
        return Collections.unmodifiableMap(entries);
    }

    /** Whether the file gives it. */
    public boolean has(Key<?> key) {
        return written(key).isPresent();
    }

    /** What the file gives, or else the key's default. */
    public <T> Optional<T> find(Key<T> key) {
        return written(key)
                .or(() -> Optional.ofNullable(key.fallback()).map(text -> owner.literal(key.name(), text)))
                .map(key.syntax().reader());
    }

    /** Refuses a section that lacks a key with no default. */
    public <T> T get(Key<T> key) {
        return find(key).orElseThrow(() -> missing(key));
    }

    public <T> @Nullable T orNull(Key<T> key) {
        return find(key).orElse(null);
    }

    public Optional<Setting> written(Key<?> key) {
        return Optional.ofNullable(entries.get(key.name())).filter(setting -> !setting.isNull());
    }

    /** For a value that is read with the help of other keys. Refuses a section that lacks it. */
    public Setting setting(Key<?> key) {
        return written(key).orElseThrow(() -> missing(key));
    }

    /** An environment variable, or empty. */
    public String environment(String variable) {
        return owner.environment(variable);
    }

    /** Blames the key, or the section if it lacks the key. */
    public TidemarkException error(Key<?> key, String problem, String remedy) {
        return written(key).orElse(owner).error(problem, remedy);
    }

    public void atMostOne(Key<?> first, Key<?> second) {
        if (has(first) && has(second)) {
            throw error(second, "cannot be used together with " + first.name() + ".", "Keep one.");
        }
    }

    public void exactlyOne(Key<?> first, Key<?> second) {
        atMostOne(first, second);
        if (!has(first) && !has(second)) {
            throw owner.error("has neither " + first.name() + " nor " + second.name() + ".", "Add one.");
        }
    }

    /** Refuses the first of these keys that the file gives. */
    public void refuse(String problem, String remedy, Key<?>... keys) {
        for (Key<?> key : keys) {
            if (has(key)) {
                throw error(key, problem, remedy);
            }
        }
    }

    private TidemarkException missing(Key<?> key) {
        return owner.error("has no " + key.name() + ".", "Add \"" + key.name() + ":\" to it.");
    }

    private static TidemarkException unknown(String key, Setting value, List<String> known) {
        int colon = key.indexOf(':');
        if (colon >= 0) {
            // What follows the colon is a value, and perhaps a secret.
            return CommonCode.INVALID_SETTING.needsFix(
                    value.place() + ": \"" + key.substring(0, colon + 1) + "\" has no space after it.", "Add one.");
        } else if (key.contains("\u00a0")) {
            return CommonCode.INVALID_SETTING.needsFix(
                    value.place() + ": there is a non-breaking space, as in text copied from a web page.",
                    "Replace it with a plain space.");
        }
        String keys = "The keys here are: " + String.join(", ", known) + ".";
        if (value.isNull()) {
            // In braces, what follows a comma in a secret reads as such a key.
            return CommonCode.INVALID_SETTING.needsFix(
                    value.place() + ": there is an unknown key with no value.",
                    "Did you mean " + Words.nearest(key, known).orElseThrow()
                            + "? Put a value that holds a comma in quotes.");
        }
        return value.error(
                "is not a known key.",
                "Did you mean " + Words.nearest(key, known).orElseThrow() + "? " + keys);
    }
}
