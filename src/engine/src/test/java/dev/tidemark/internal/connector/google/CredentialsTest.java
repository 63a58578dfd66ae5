package dev.tidemark.internal.connector.google;

import static dev.tidemark.internal.spi.warehouse.Failures.assertFails;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import dev.tidemark.api.CheckReport.Finding;
import dev.tidemark.api.CheckReport.Outcome;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.TidemarkException.Kind;
import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.settings.GoogleLogin;
import dev.tidemark.internal.spi.store.Store;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CredentialsTest {
    @AutoClose
    private final TokenServer server = new TokenServer();

    private final Local settings = new Local(server.endpoint());

    @TempDir
    Path folder;

    @Test
    void aKeyFileSignsInToBothServices() throws IOException, GeneralSecurityException {
        useKeyFile(server.serviceAccountKey().getBytes(UTF_8));

        assertThat(settings.store().location()).contains("EU");
        settings.warehouse().requireUsable();

        assertThat(server.grants).as("one token serves both").hasSize(1);
        String claims = Splitter.on('.')
                .splitToList(server.grants.get(0).get("assertion"))
                .get(1);
        assertThat(new String(Base64.getUrlDecoder().decode(claims), UTF_8))
                .contains("export@demo-tidemark.example", GoogleAuth.SCOPE);
    }

    @Test
    void aKeyFileMayBeSavedAsPowerShellDoes() throws IOException {
        useKeyFile((server.signIn() + "\r\n").getBytes(UTF_16));
        assertThat(settings.store().location()).contains("EU");
    }

    @Test
    void aKeptSignInIsUsedLateAndRenewedWhenItsTokenExpires() {
        Store store = signedIn();
        settings.warehouse().close();
        assertThat(server.grants).isEmpty();

        store.location();
        store.location();
        assertThat(server.grants).hasSize(1);
        server.expireToken();

        assertThat(store.location()).contains("EU");
        assertThat(server.grants)
                .hasSize(2)
                .allSatisfy(grant -> assertThat(grant).containsEntry("refresh_token", TokenServer.REFRESH_TOKEN));
    }

    @Test
    void anOutageOfTheTokenServicePasses() {
        server.outages.set(2);
        assertThat(signedIn().location()).contains("EU");
        assertThat(settings.retried).hasSize(2).allMatch(problem -> problem.contains("sign-in service"));
    }

    @Test
    void aRevokedSignInIsNamedOnceAndQuotesNoSecret() {
        server.revoked = true;
        Store store = signedIn();

        assertFails(Kind.NEEDS_FIX, store::location).contains("revoked", "Sign in again");
        assertFails(Kind.NEEDS_FIX, settings.warehouse()::requireUsable).contains("revoked");
        assertThat(settings.warehouse().check(null))
                .extracting(Finding::outcome)
                .containsExactly(Outcome.FAILED);
        assertThat(Throwables.getStackTraceAsString(catchThrowable(store::location)))
                .doesNotContain(TokenServer.REFRESH_TOKEN, TokenServer.CLIENT_SECRET);
        assertThat(settings.retried).isEmpty();
    }

    @Test
    void aTokenThatTheServiceRefusesIsRenewedOnlyOnce() {
        server.acceptsTokens = false;
        assertFails(Kind.NEEDS_FIX, signedIn()::location).contains("does not accept the credentials");
        assertThat(server.grants).hasSizeLessThanOrEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "hush",
                "[\"hush\"]",
                "{\"installed\": {\"client_secret\": \"hush\"}}",
                "{\"type\": \"service_account\", \"private_key\": \"hush\"}",
                "{\"type\": \"service_account\", \"private_key\": \"hush"
            })
    void aWrongKeyFileIsNamedAndNotQuoted(String content) throws IOException {
        useKeyFile(content.getBytes(UTF_8));
        assertFails(Kind.NEEDS_FIX, settings.warehouse()::now).contains("key.json is not a Google key", "Download");
        assertThat(Throwables.getStackTraceAsString(catchThrowable(settings.store()::location)))
                .contains("key.json")
                .doesNotContain("hush");
    }

    @Test
    void aMissingKeyFileIsNamed() {
        settings.login = new GoogleLogin.KeyFile(folder.resolve("absent.json"));
        assertFails(Kind.NEEDS_FIX, settings.warehouse()::now).contains("absent.json");
    }

    @Test
    void defaultCredentialsComeFromTheFileThatTheEnvironmentNames() throws IOException {
        Path file = Files.writeString(folder.resolve("default.json"), server.signIn());
        assertThat(inOtherProcess(file)).contains("Optional[EU]");
        assertThat(server.grants).hasSize(1);
    }

    @Test
    void unusableDefaultCredentialsNameTheVariable() throws IOException {
        Path file = Files.writeString(folder.resolve("default.json"), "hush");
        assertThat(inOtherProcess(file))
                .contains("GOOGLE_APPLICATION_CREDENTIALS", "application-default login")
                .doesNotContain("hush");
    }

    private void useKeyFile(byte[] content) throws IOException {
        settings.login = new GoogleLogin.KeyFile(Files.write(folder.resolve("key.json"), content));
    }

    private Store signedIn() {
        settings.keychain = Map.of("work", server.signIn());
        settings.login = new GoogleLogin.Stored(new Secret(Secret.Origin.KEYCHAIN, "work"));
        return settings.store();
    }

    /** A process cannot change its own environment. */
    private String inOtherProcess(Path defaultCredentials) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                WithDefaultCredentials.class.getName(),
                server.endpoint().toString());
        builder.environment()
                .putAll(Map.of(
                        "GOOGLE_APPLICATION_CREDENTIALS", defaultCredentials.toString(),
                        "NO_GCE_CHECK", "true",
                        "GCE_METADATA_HOST", "127.0.0.1:1"));
        return new String(
                builder.redirectErrorStream(true).start().getInputStream().readAllBytes(), UTF_8);
    }

    static final class WithDefaultCredentials {
        private WithDefaultCredentials() {}

        public static void main(String[] arguments) {
            Local settings = new Local(URI.create(arguments[0]));
            settings.login = new GoogleLogin.ApplicationDefault();
            try {
                System.out.println(settings.store().location());
            } catch (TidemarkException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
