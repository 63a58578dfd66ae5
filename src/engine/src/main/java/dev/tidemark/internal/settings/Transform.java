package dev.tidemark.internal.settings;

import dev.tidemark.internal.secret.Secret;
import java.net.URI;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The user's function, which rewrites documents before they are encoded.
 *
 * @param timeout for one request
 * @param documents the most in one request
 */
public record Transform(
        URI url, Duration timeout, int documents, @Nullable Secret bearer) {}
