package dev.tidemark.internal.settings.key;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A rule about several keys of a section, which the parser enforces and a connection's form shows.
 *
 * @param key the one that is blamed
 * @param problem what follows the name of that key or, where it is left out, of its section
 * @param needed the key that must come with it, for the JSON schema
 */
public record Rule(
        Key<?> key,
        Predicate<Section> isBroken,
        String problem,
        String remedy,
        @Nullable Key<?> needed) {

    public static Rule of(Key<?> key, Predicate<Section> isBroken, String problem, String remedy) {
        return new Rule(key, isBroken, problem, remedy, null);
    }

    public static Rule notBoth(Key<?> first, Key<?> second, String remedy) {
        return of(
                second,
                section -> section.has(first) && section.has(second),
                "cannot be used together with " + first.name() + ".",
                remedy);
    }

    public static Rule either(Key<?> first, Key<?> second, String remedy) {
        return of(
                first,
                section -> !section.has(first) && !section.has(second),
                "has neither " + first.name() + " nor " + second.name() + ".",
                remedy);
    }

    /** An empty list needs nothing. */
    public static Rule needs(Key<?> key, Key<?> needed, String problem, String remedy) {
        return new Rule(
                key,
                section -> section.has(key) && !section.setting(key).items().isEmpty() && !section.has(needed),
                problem,
                remedy,
                needed);
    }
}
