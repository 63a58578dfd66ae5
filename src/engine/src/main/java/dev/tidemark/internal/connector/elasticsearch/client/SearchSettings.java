package dev.tidemark.internal.connector.elasticsearch.client;

import static java.util.Objects.requireNonNullElse;

import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.settings.SourceSettings;
import dev.tidemark.internal.settings.Unload;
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
        return server.product().type();
    }

    /** The same for both products, so that a table goes on when its indices move from one to the other. */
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
        return server.product().label + " " + index;
    }

    @Override
    public boolean hasRetention() {
        return true;
    }

    /**
     * @param urls never empty, and free of credentials; a Cloud ID has been decoded into one
     * @param aws null unless requests are signed
     */
    public record Server(
            Product product,
            List<URI> urls,
            @Nullable String user,
            @Nullable Secret password,
            @Nullable Secret apiKey,
            @Nullable Aws aws,
            Tls tls) {}

    /** @param service es, or aoss for OpenSearch Serverless */
    public record Aws(
            String service,
            String region,
            Unload.@Nullable AccessKey key,
            @Nullable String profile) {}

    /**
     * @param caFingerprint SHA-256 in lower-case hex, without colons
     * @param serverName what the server's certificate is checked for, in place of the address's host
     */
    public record Tls(
            @Nullable Path caCertificate,
            @Nullable String caFingerprint,
            @Nullable String serverName,
            @Nullable Path clientCertificate,
            @Nullable Secret clientKey) {
        public static final Tls DEFAULT = new Tls(null, null, null, null, null);
    }
}
