package dev.tidemark.internal.connector.firestore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.auth.oauth2.UserCredentials;
import com.sun.net.httpserver.HttpServer;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.TidemarkException.Kind;
import dev.tidemark.internal.connector.firestore.client.Client;
import dev.tidemark.internal.connector.firestore.client.Failures;
import dev.tidemark.internal.settings.GoogleLogin;
import io.grpc.Status;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Credentials go only to the real service, so these are tested without a channel. */
class CredentialsTest {
    @Test
    void aFileThatIsNoKeyIsNamed(@TempDir Path folder) throws IOException {
        Path key = Files.writeString(folder.resolve("key.json"), "{\"private_key\": \"hunter2\"}");

        assertThatThrownBy(() -> Client.credentials(server(new GoogleLogin.KeyFile(key)), Fixture.NO_SECRETS))
                .hasMessageContainingAll("key.json is not a Google key", "Download")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void noCredentialsNeedAnEmulator() {
        assertThatThrownBy(() -> Client.credentials(server(new GoogleLogin.None()), Fixture.NO_SECRETS))
                .hasMessageContainingAll("credentials: none", "source.emulator");
    }

    @ParameterizedTest
    @CsvSource({"400, NEEDS_FIX, Sign in again", "502, PASSING, status 502"})
    void aRefusedSignInIsToldFromAnOutage(int httpStatus, Kind kind, String words) throws IOException {
        HttpServer tokens = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        tokens.createContext("/", exchange -> {
            byte[] body = "{\"error\": \"invalid_grant\", \"error_description\": \"hunter2\"}"
                    .getBytes(StandardCharsets.UTF_8);
            exchange.sendResponseHeaders(httpStatus, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        tokens.start();
        UserCredentials credentials = UserCredentials.newBuilder()
                .setClientId("client")
                .setClientSecret("secret")
                .setRefreshToken("hunter2")
                .setTokenServerUri(
                        URI.create("http://127.0.0.1:" + tokens.getAddress().getPort()))
                .build();
        IOException refusal = catchThrowableOfType(IOException.class, credentials::refresh);
        tokens.stop(0);

        for (Status status : List.of(Status.UNAVAILABLE, Status.UNAUTHENTICATED)) {
            TidemarkException failure =
                    new Failures(server(new GoogleLogin.None())).explain(status.withCause(refusal), false);

            assertThat(failure.kind()).isEqualTo(kind);
            assertThat(failure)
                    .hasMessageContaining(words)
                    .hasMessageNotContaining("hunter2")
                    .hasNoCause();
        }
    }

    private static FirestoreSettings.Server server(GoogleLogin login) {
        return new FirestoreSettings.Server("demo-tidemark", "(default)", login, null);
    }
}
