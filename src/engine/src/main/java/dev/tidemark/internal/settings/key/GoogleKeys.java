package dev.tidemark.internal.settings.key;

import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.settings.Addresses;
import dev.tidemark.internal.settings.GoogleLogin;
import dev.tidemark.internal.settings.yaml.Setting;
import java.net.URI;

/** What all of Google's services share. */
public final class GoogleKeys {
    public static final Syntax<String> PROJECT_ID = Syntax.text(Addresses::project);

    /** A URL, or a bare host and port as Google's Spark connector takes it, which means TLS. */
    public static final Syntax<URI> GRPC_ADDRESS =
            Syntax.of(setting -> setting.text().matches("[\\w.-]+:\\d{1,5}")
                    ? setting.as(text -> Addresses.url("https://" + text))
                    : Syntax.url().reader().apply(setting));

    public static final Key<GoogleLogin> CREDENTIALS = Key.of(
                    "credentials",
                    Syntax.of(GoogleKeys::read).as(Syntax.Kind.GOOGLE_LOGIN),
                    "A key file, a secret that holds one, or none. Left out: application default credentials.")
            .shown(Input.connection("Credentials"));

    private GoogleKeys() {}

    public static GoogleLogin login(Section section) {
        return section.find(CREDENTIALS).orElseGet(GoogleLogin.ApplicationDefault::new);
    }

    /** Whether a key file's JSON stands in the place of its path. */
    public static boolean holdsKey(String credentials) {
        return credentials.strip().startsWith("{");
    }

    private static GoogleLogin read(Setting credentials) {
        String written = credentials.raw();
        if (written.equalsIgnoreCase("none")) {
            return new GoogleLogin.None();
        } else if (Secret.isReference(written) || holdsKey(written)) {
            return new GoogleLogin.Stored(credentials.secret());
        } else if (written.matches("(ey|ew)[A-Za-z0-9+/=\\s]{100,}")) {
            // Taken for a path, the key would be quoted in the error.
            throw credentials.error(
                    "is a key in base64.", "Decode it into a file, and write that file's path or ${file:PATH}.");
        }
        return new GoogleLogin.KeyFile(credentials.path());
    }
}
