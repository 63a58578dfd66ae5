package dev.tidemark.internal.connector.elasticsearch;

import dev.tidemark.internal.connector.elasticsearch.client.Product;
import dev.tidemark.internal.connector.elasticsearch.client.SearchSettings;
import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.settings.key.Input;
import dev.tidemark.internal.settings.key.Key;
import dev.tidemark.internal.settings.key.Keys;
import dev.tidemark.internal.settings.key.Rule;
import dev.tidemark.internal.settings.key.Section;
import dev.tidemark.internal.settings.key.Syntax;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The keys that say how a cluster of either product is reached. */
final class ClusterKeys {
    private static final String BASIC = "User and password";

    static final Key<List<URI>> URL = Key.of(
                    "url",
                    Syntax.url().list().unless(List::isEmpty, "is empty.", "Give at least one address."),
                    "One address, or several of the same cluster.")
            .shown(Input.connection("Address")
                    .hint("Separate several nodes with commas.")
                    .prompt("https://search.example.com:9200"));
    static final Key<String> USER = Key.of("user", Syntax.text(), "The user for basic authentication.")
            .shown(Input.connection("User").login(BASIC).needed("Write the user’s name."));
    static final Key<Secret> PASSWORD = Key.of(
                    "password", Syntax.secret().as(Syntax.Kind.PASSWORD), "A secret such as ${env:NAME}.")
            .shown(Input.connection("Password").login(BASIC).needed("Enter this user’s password."));
    private static final Key<Path> CA_CERTIFICATE = Key.of(
                    "caCertificate",
                    Syntax.file(Syntax.Kind.CERTIFICATE),
                    "The file of a private authority's certificate.")
            .shown(Input.connection("CA certificate").prompt("Optional"));
    private static final Key<String> CA_FINGERPRINT = Key.of(
                    "caFingerprint",
                    Syntax.text(ClusterAddresses::fingerprint),
                    "That certificate's SHA-256 fingerprint, in place of the file.")
            .shown(Input.connection("CA fingerprint").prompt("Optional"));
    private static final Key<String> SERVER_NAME = Key.of(
                    "tlsServerName",
                    Syntax.text()
                            .unless(
                                    name -> !name.matches("[\\w.-]+"),
                                    "is no host name.",
                                    "Write it without scheme and port."),
                    "The name in the server's certificate, where url has another, as behind an SSH tunnel.")
            .shown(Input.connection("TLS server name").prompt("Optional"));
    private static final Key<Path> CLIENT_CERTIFICATE = Key.of(
                    "clientCertificate",
                    Syntax.file(Syntax.Kind.CERTIFICATE),
                    "The PEM file of a certificate to show to the server.")
            .shown(Input.connection("Client certificate").prompt("Optional"));
    private static final Key<Secret> CLIENT_KEY = Key.of(
                    "clientKey",
                    Syntax.secret(),
                    "That certificate's private key: a secret such as ${file:client.key}.")
            .shown(Input.connection("Client key").prompt("Optional"));

    static final Keys TLS = Keys.of(CA_CERTIFICATE, CA_FINGERPRINT, SERVER_NAME, CLIENT_CERTIFICATE, CLIENT_KEY)
            .with(
                    Rule.notBoth(CA_CERTIFICATE, CA_FINGERPRINT, "Give the certificate or its fingerprint, not both."),
                    Rule.needs(CLIENT_CERTIFICATE, CLIENT_KEY, "needs its private key.", "Give the client key too."),
                    Rule.needs(
                            CLIENT_KEY,
                            CLIENT_CERTIFICATE,
                            "needs its certificate.",
                            "Give the client certificate too."),
                    needsHttps(CA_CERTIFICATE),
                    needsHttps(CA_FINGERPRINT),
                    needsHttps(SERVER_NAME),
                    needsHttps(CLIENT_CERTIFICATE));

    private ClusterKeys() {}

    static SearchSettings.Server server(
            Product product,
            List<URI> urls,
            @Nullable Secret apiKey,
            SearchSettings.@Nullable Aws aws,
            Section source) {
        boolean basic = source.has(USER) || source.has(PASSWORD);
        return new SearchSettings.Server(
                product,
                urls,
                basic ? source.get(USER) : null,
                basic ? source.get(PASSWORD) : null,
                apiKey,
                aws,
                new SearchSettings.Tls(
                        source.orNull(CA_CERTIFICATE),
                        source.orNull(CA_FINGERPRINT),
                        source.orNull(SERVER_NAME),
                        source.orNull(CLIENT_CERTIFICATE),
                        source.orNull(CLIENT_KEY)));
    }

    private static Rule needsHttps(Key<?> key) {
        return Rule.of(
                key,
                source -> source.has(key)
                        && source.find(URL).orElse(List.of()).stream()
                                .anyMatch(url -> url.getScheme().equals("http")),
                "has no effect on an http:// address, which is not encrypted.",
                "This needs an https:// address.");
    }
}
