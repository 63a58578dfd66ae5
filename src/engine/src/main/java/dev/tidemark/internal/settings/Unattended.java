package dev.tidemark.internal.settings;

import dev.tidemark.internal.secret.Secret;
import org.jspecify.annotations.Nullable;

/**
 * The settings for runs that nobody watches.
 *
 * @param webhook the address that hears of failures, which is a secret because such addresses carry their token
 */
public record Unattended(
        @Nullable Schedule schedule, @Nullable Secret webhook) {
    public static final Unattended NONE = new Unattended(null, null);
}
