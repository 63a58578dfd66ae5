package dev.tidemark.internal.connector.elasticsearch;

import static java.util.Objects.requireNonNullElse;

import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.settings.SourceSettings;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Indices of a cluster.
 *
 * @param index names, aliases, patterns or data streams, separated by commas
 * @param query a query clause as JSON, with its keys sorted
 */
public record SearchSettings(
        Server server, String index, @Nullable String query) implements SourceSettings {
    @Override
    public String type() {
        return "elasticsearch";
    }

    @Override
    public String identity() {
        return "elasticsearch " + index;
    }

    @Override
    public String filter() {
        return requireNonNullElse(query, "");
    }

    @Override
    public String label() {
        return "Elasticsearch " + index;
    }

    @Override
    public boolean hasRetention() {
        return true;
    }

    /**
     * @param urls never empty, and free of credentials; a Cloud ID has been decoded into one
     * @param caFingerprint SHA-256 in lower-case hex, without colons
     */
    public record Server(
            List<URI> urls,
            @Nullable String user,
            @Nullable Secret password,
            @Nullable Secret apiKey,
            @Nullable Path caCertificate,
            @Nullable String caFingerprint) {}
}
