package dev.tidemark.internal.settings;

import com.google.common.base.Splitter;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.support.Words;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The keys of one YAML map. A key with no value counts as left out. */
final class Section {
    private final Setting owner;
    private final Map<String, Setting> entries;

    Section(Setting owner) {
        this(owner, owner.entries());
    }

    private Section(Setting owner, Map<String, Setting> entries) {
        this.owner = owner;
        this.entries = entries;
    }

    /** Refuses any other key, since a misspelled one would silently change what is exported. */
    Section allowing(String keys) {
        List<String> known = Splitter.on(' ').splitToList(keys);
        entries.forEach((key, value) -> {
            if (!known.contains(key)) {
                throw unknown(key, value, known);
            }
        });
        return this;
    }

    /** These keys, and for those left out the other section's. */
    Section over(Section defaults) {
        Map<String, Setting> merged = new LinkedHashMap<>(defaults.entries);
        merged.putAll(entries);
        return new Section(owner, merged);
    }

    Optional<Setting> find(String key) {
        return Optional.ofNullable(entries.get(key)).filter(setting -> !setting.isNull());
    }

    Setting require(String key) {
        return find(key).orElseThrow(() -> owner.error("has no " + key + ".", "Add \"" + key + ":\" to it."));
    }

    @Nullable
    String text(String key) {
        return find(key).map(Setting::text).orElse(null);
    }

    <T> List<T> list(String key, Function<Setting, T> reader) {
        return find(key).map(Setting::items).orElse(List.of()).stream()
                .map(reader)
                .toList();
    }

    /** Which of two keys that exclude each other is given. */
    Optional<String> atMostOne(String first, String second) {
        if (find(first).isPresent() && find(second).isPresent()) {
            throw require(second).error("cannot be used together with " + first + ".", "Keep one.");
        }
        return Stream.of(first, second).filter(key -> find(key).isPresent()).findFirst();
    }

    String exactlyOne(String first, String second) {
        return atMostOne(first, second)
                .orElseThrow(() -> owner.error("has neither " + first + " nor " + second + ".", "Add one."));
    }

    private static TidemarkException unknown(String key, Setting value, List<String> known) {
        int colon = key.indexOf(':');
        if (colon >= 0) {
            // What follows the colon is a value, and perhaps a secret.
            return TidemarkException.needsFix(
                    value.place() + ": \"" + key.substring(0, colon + 1) + "\" has no space after it.", "Add one.");
        } else if (key.contains("\u00a0")) {
            return TidemarkException.needsFix(
                    value.place() + ": there is a non-breaking space, as in text copied from a web page.",
                    "Replace it with a plain space.");
        }
        String keys = "The keys here are: " + String.join(", ", new LinkedHashSet<>(known)) + ".";
        if (value.isNull()) {
            // In braces, what follows a comma in a secret reads as such a key.
            return TidemarkException.needsFix(
                    value.place() + ": there is an unknown key with no value.",
                    "Did you mean " + Words.nearest(key, known).orElseThrow()
                            + "? Put a value that holds a comma in quotes.");
        }
        return value.error(
                "is not a known key.",
                "Did you mean " + Words.nearest(key, known).orElseThrow() + "? " + keys);
    }
}
