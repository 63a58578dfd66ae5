package dev.tidemark.internal.settings.key;

import org.jspecify.annotations.Nullable;

/**
 * The one declaration of a setting.
 *
 * @param help for the JSON schema, and so for editors
 * @param fallback the default, written as in a file
 * @param input null if no form offers it
 */
public record Key<T>(
        String name,
        Syntax<T> syntax,
        String help,
        boolean isRequired,
        @Nullable String fallback,
        @Nullable Input input) {

    public static <T> Key<T> of(String name, Syntax<T> syntax, String help) {
        return new Key<>(name, syntax, help, false, null, null);
    }

    /** Tells the JSON schema. It is no use in a source or a destination, whose keys a connection may supply. */
    public Key<T> required() {
        return new Key<>(name, syntax, help, true, fallback, input);
    }

    public Key<T> orElse(String written) {
        return new Key<>(name, syntax, help, isRequired, written, input);
    }

    public Key<T> shown(Input shown) {
        return new Key<>(name, syntax, help, isRequired, fallback, shown);
    }
}
