package dev.tidemark.internal.connector.elasticsearch;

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

/** The keys that say how a cluster is reached. */
final class ClusterKeys {
    private static final String BASIC = "User and password";

    private static final Key<List<URI>> URL = Key.of(
                    "url",
                    Syntax.url().list().unless(List::isEmpty, "is empty.", "Give at least one address."),
                    "One address, or several of the same cluster.")
            .shown(Input.connection("Address")
                    .hint("Separate several nodes with commas.")
                    .prompt("https://search.example.com:9200"));
    private static final Key<URI> CLOUD_ID = Key.of(
                    "cloudId", Syntax.text(ClusterAddresses::cloudId), "An Elastic Cloud ID, in place of url.")
            .shown(Input.connection("Cloud ID").prompt("In place of an address"));
    private static final Key<String> USER = Key.of("user", Syntax.text(), "The user for basic authentication.")
            .shown(Input.connection("User").login(BASIC).needed("Write the user’s name."));
    private static final Key<Secret> PASSWORD = Key.of(
                    "password", Syntax.secret().as(Syntax.Kind.PASSWORD), "A secret such as ${env:NAME}.")
            .shown(Input.connection("Password").login(BASIC).needed("Enter this user’s password."));
    private static final Key<Secret> API_KEY = Key.of(
                    "apiKey", Syntax.secret(), "A secret such as ${env:NAME}, in place of user and password.")
            .shown(Input.connection("API key")
                    .login("API key")
                    .needed("Paste the API key.")
                    .wide());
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

    static final Keys KEYS = Keys.of(URL, CLOUD_ID, USER, PASSWORD, API_KEY, CA_CERTIFICATE, CA_FINGERPRINT)
            .with(
                    Rule.either(URL, CLOUD_ID, "Write an address such as https://search.example.com:9200."),
                    Rule.notBoth(URL, CLOUD_ID, "Give an address or a Cloud ID, not both."),
                    Rule.notBoth(USER, API_KEY, "Give a user or an API key, not both."),
                    Rule.notBoth(CA_CERTIFICATE, CA_FINGERPRINT, "Give the certificate or its fingerprint, not both."),
                    needsHttps(CA_CERTIFICATE),
                    needsHttps(CA_FINGERPRINT));

    private ClusterKeys() {}

    static SearchSettings.Server server(Section source) {
        boolean basic = source.has(USER) || source.has(PASSWORD);
        return new SearchSettings.Server(
                source.find(URL).orElseGet(() -> List.of(source.get(CLOUD_ID))),
                basic ? source.get(USER) : null,
                basic ? source.get(PASSWORD) : null,
                source.orNull(API_KEY),
                source.orNull(CA_CERTIFICATE),
                source.orNull(CA_FINGERPRINT));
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
