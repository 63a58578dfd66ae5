package dev.tidemark.internal.connector.google;

import static dev.tidemark.internal.spi.warehouse.Failures.assertFails;
import static dev.tidemark.internal.spi.warehouse.Failures.assertStopsWhenInterrupted;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import dev.tidemark.api.TidemarkException.Kind;
import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.settings.GoogleLogin;
import dev.tidemark.internal.support.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BrowserSignInTest {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    @AutoClose
    private final TokenServer server = new TokenServer();

    @TempDir
    Path folder;

    private volatile Map<String, String> asked;

    @Test
    void theSignInIsTiedToThisProcessAndCanBeKept() throws IOException {
        String kept = client().signIn(answering("code=granted"), PATIENCE);

        assertThat(asked).containsEntry("scope", GoogleAuth.SCOPE).containsEntry("access_type", "offline");
        Map<String, String> grant = server.grants.get(0);
        assertThat(grant).containsEntry("code", "granted").containsEntry("redirect_uri", asked.get("redirect_uri"));
        byte[] digest =
                Hashing.sha256().hashString(grant.get("code_verifier"), UTF_8).asBytes();
        assertThat(asked)
                .containsEntry(
                        "code_challenge", BaseEncoding.base64Url().omitPadding().encode(digest));

        assertThat(kept).contains(server.endpoint() + "/token");
        Local settings = new Local(server.endpoint());
        settings.keychain = Map.of("work", kept);
        settings.login = new GoogleLogin.Stored(new Secret(Secret.Origin.KEYCHAIN, "work"));
        assertThat(settings.store().location()).contains("EU");
    }

    @Test
    void aReplyFromAnotherPageIsIgnored() throws IOException {
        Consumer<URI> stray = page -> {
            String back = TokenServer.form(page.getRawQuery()).get("redirect_uri");
            assertThat(visit(back + "?code=stray&state=old")).isEqualTo(404);
            assertThat(visit(back + "favicon.ico")).isEqualTo(404);
        };
        client().signIn(stray.andThen(answering("code=granted")), PATIENCE);
        assertThat(server.grants).extracting(grant -> grant.get("code")).containsExactly("granted");
    }

    @Test
    void aRefusalIsNamed() {
        assertFails(Kind.NEEDS_FIX, () -> client().signIn(answering("error=access_denied"), PATIENCE))
                .contains("access_denied");
        assertThat(server.grants).isEmpty();
    }

    @Test
    void aCodeThatGoogleRejectsQuotesNothing() {
        server.revoked = true;
        assertFails(Kind.UNAVAILABLE, () -> client().signIn(answering("code=old"), PATIENCE))
                .contains("sign in again")
                .doesNotContain(TokenServer.REFRESH_TOKEN);
    }

    @Test
    void theWaitEndsByItselfOrByAnInterrupt() {
        assertFails(Kind.UNAVAILABLE, () -> client().signIn(page -> {}, Duration.ZERO))
                .contains("in time");
        assertStopsWhenInterrupted(
                () -> client().signIn(page -> Thread.currentThread().interrupt(), PATIENCE));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "{", "{\"web\": {}}", "{\"installed\": {\"client_id\": \"a\", \"client_secret\": \"b\"}}"})
    void anotherKindOfFileIsRefused(String content) throws IOException {
        Path file = Files.writeString(folder.resolve("client.json"), content);
        assertFails(Kind.NEEDS_FIX, () -> new BrowserSignIn(file)).contains("client.json", "Desktop app");
    }

    private BrowserSignIn client() throws IOException {
        Map<String, String> client = Map.of(
                "client_id",
                "client",
                "client_secret",
                TokenServer.CLIENT_SECRET,
                "auth_uri",
                server.endpoint() + "/auth",
                "token_uri",
                server.endpoint() + "/token");
        return new BrowserSignIn(
                Files.writeString(folder.resolve("client.json"), Json.write(Map.of("installed", client))));
    }

    /** A browser that Google sends straight back with this answer. */
    private Consumer<URI> answering(String answer) {
        return page -> {
            asked = TokenServer.form(page.getRawQuery());
            assertThat(visit(asked.get("redirect_uri") + "?" + answer + "&state=" + asked.get("state")))
                    .isEqualTo(200);
        };
    }

    private static int visit(String address) {
        try {
            return ((HttpURLConnection) URI.create(address).toURL().openConnection()).getResponseCode();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
