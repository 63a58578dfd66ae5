package dev.tidemark.internal.connector.google;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.auth.Credentials;
import com.google.auth.oauth2.ExternalAccountCredentials;
import com.google.auth.oauth2.GoogleCredentials;
import com.google.auth.oauth2.ImpersonatedCredentials;
import com.google.auth.oauth2.ServiceAccountCredentials;
import com.google.auth.oauth2.UserCredentials;
import com.google.cloud.NoCredentials;
import com.google.common.base.Strings;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.tidemark.api.CommonCode;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.GoogleLogin;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.support.TextFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;

/** Turns the {@code credentials} setting into what Google's clients take. */
public final class GoogleAuth {
    public static final String SCOPE = "https://www.googleapis.com/auth/cloud-platform";
    public static final String SIGN_IN_AGAIN =
            "Sign in again, renew the key file, or run: gcloud auth application-default login";

    /** By what they were made from. Each holds a token, which every export would otherwise fetch for itself. */
    private static final Cache<Object, Credentials> MADE =
            CacheBuilder.newBuilder().expireAfterAccess(Duration.ofHours(1)).build();

    private GoogleAuth() {}

    public static Credentials credentials(GoogleLogin login, Secrets secrets) {
        if (login instanceof GoogleLogin.None) {
            return NoCredentials.getInstance();
        } else if (login instanceof GoogleLogin.KeyFile key) {
            return ofKey(TextFiles.read(key.path()), key.path().toString());
        } else if (login instanceof GoogleLogin.Stored stored) {
            return ofKey(secrets.reveal(stored.json()), "The secret " + stored.json());
        }
        try {
            GoogleCredentials found = GoogleCredentials.getApplicationDefault();
            return MADE.asMap().computeIfAbsent(login, unused -> found.createScoped(SCOPE));
        } catch (IOException | RuntimeException e) {
            String file = System.getenv("GOOGLE_APPLICATION_CREDENTIALS");
            throw CommonCode.UNAUTHENTICATED.needsFix(
                    Strings.isNullOrEmpty(file)
                            ? "No usable Google application default credentials were found."
                            // The value is left out because people put the key itself there.
                            : "GOOGLE_APPLICATION_CREDENTIALS does not name a file with a Google key in JSON.",
                    "Set credentials to a key file, sign in from the window, or run: gcloud auth application-default login");
        }
    }

    private static Credentials ofKey(String json, String origin) {
        return MADE.asMap().computeIfAbsent(json, unused -> parse(json, origin));
    }

    private static Credentials parse(String json, String origin) {
        try {
            InputStream in = new ByteArrayInputStream(json.getBytes(UTF_8));
            GoogleCredentials credentials =
                    switch (Json.MAPPER.readTree(json).path("type").asText()) {
                        case "service_account" -> ServiceAccountCredentials.fromStream(in);
                        case "authorized_user" -> UserCredentials.fromStream(in);
                        case "external_account" -> ExternalAccountCredentials.fromStream(in);
                        case "impersonated_service_account" -> ImpersonatedCredentials.fromStream(in);
                        default -> throw new IOException("Unknown type of credentials");
                    };
            return credentials.createScoped(SCOPE);
        } catch (IOException | RuntimeException e) {
            // The cause is left out because a parser's message can quote the key.
            throw CommonCode.UNAUTHENTICATED.needsFix(
                    origin + " is not a Google key in JSON.",
                    "Download the service account's key again, and leave its content as it is.");
        }
    }
}
