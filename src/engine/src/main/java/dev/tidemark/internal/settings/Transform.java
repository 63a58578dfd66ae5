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
        URI url, Duration timeout, int documents, @Nullable Secret bearer) {
    private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(1);
    private static final int DEFAULT_DOCUMENTS = 500;
    private static final int MOST_DOCUMENTS = 10_000;

    static Transform read(Setting setting) {
        if (!setting.isMap()) {
            return new Transform(Addresses.url(setting), DEFAULT_TIMEOUT, DEFAULT_DOCUMENTS, null);
        }
        Section section = new Section(setting).allowing("url timeout documents bearer");
        return new Transform(
                Addresses.url(section.require("url")),
                section.find("timeout")
                        .map(timeout -> timeout.duration(Duration.ofMillis(1), Duration.ofHours(1)))
                        .orElse(DEFAULT_TIMEOUT),
                section.find("documents")
                        .map(documents -> (int) documents.count(MOST_DOCUMENTS))
                        .orElse(DEFAULT_DOCUMENTS),
                section.find("bearer").map(Setting::secret).orElse(null));
    }
}
