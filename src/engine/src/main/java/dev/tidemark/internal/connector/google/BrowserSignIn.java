package dev.tidemark.internal.connector.google;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.auth.oauth2.ClientId;
import com.google.auth.oauth2.DefaultPKCEProvider;
import com.google.auth.oauth2.UserAuthorizer;
import com.google.auth.oauth2.UserCredentials;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.support.TextFiles;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** OAuth for installed applications: the browser comes back to a loopback port, and PKCE ties its code to this process. */
public final class BrowserSignIn {
    private final JsonNode client;

    /** @param clientFile as the Google Cloud console hands it out; it also names the addresses to use */
    public BrowserSignIn(Path clientFile) {
        this.client = readClient(clientFile);
    }

    /** @return credentials of type {@code authorized_user}, as JSON */
    public String signIn(Consumer<URI> browser, Duration patience) {
        try (LoopbackReceiver receiver = new LoopbackReceiver()) {
            UserAuthorizer authorizer = UserAuthorizer.newBuilder()
                    .setClientId(ClientId.of(setting("client_id"), setting("client_secret")))
                    .setScopes(List.of(GoogleAuth.SCOPE))
                    .setUserAuthUri(URI.create(setting("auth_uri")))
                    .setTokenServerUri(URI.create(setting("token_uri")))
                    .setCallbackUri(receiver.address())
                    .setPKCEProvider(new DefaultPKCEProvider())
                    .build();
            browser.accept(URI.create(
                    authorizer.getAuthorizationUrl(null, receiver.state(), null).toString()));
            return json(authorizer.getCredentialsFromCode(receiver.awaitCode(patience), null));
        } catch (IOException e) {
            // The cause is left out because it quotes the reply, which may hold a token.
            throw CommonCode.UNAUTHENTICATED.unavailable(
                    "Google did not complete the sign-in.",
                    "Check the network and that the OAuth client still exists, then sign in again.",
                    null);
        }
    }

    private String json(UserCredentials credentials) {
        if (credentials.getRefreshToken() == null) {
            throw CommonCode.UNAUTHENTICATED.needsFix(
                    "Google granted no lasting access.",
                    "Remove the application from your Google account's connections, then sign in again.");
        }
        return Json.write(Map.of(
                "type", "authorized_user",
                "client_id", setting("client_id"),
                "client_secret", setting("client_secret"),
                "refresh_token", credentials.getRefreshToken(),
                "token_uri", setting("token_uri")));
    }

    private String setting(String key) {
        return client.path(key).asText();
    }

    private static JsonNode readClient(Path file) {
        TidemarkException refusal = CommonCode.INVALID_SETTING.needsFix(
                file + " is not the file of an OAuth client for a desktop app.",
                "In the Google Cloud console, create a client of type Desktop app and download its JSON.");
        try {
            JsonNode client = Json.MAPPER.readTree(TextFiles.read(file)).path("installed");
            if (Stream.of("client_id", "client_secret").allMatch(client::hasNonNull)
                    && Stream.of("auth_uri", "token_uri")
                            .allMatch(key -> isSafe(client.path(key).asText()))) {
                return client;
            }
        } catch (JsonProcessingException e) {
            throw refusal;
        }
        throw refusal;
    }

    /** Tokens travel encrypted, or not off this machine. */
    private static boolean isSafe(String address) {
        return address.matches("(https://[\\w.-]+|http://127\\.0\\.0\\.1)(:\\d{1,5})?(/[\\w./-]*)?");
    }
}
