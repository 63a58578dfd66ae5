package dev.tidemark.internal.settings;

import dev.tidemark.internal.secret.Secret;
import java.nio.file.Path;

/** The {@code credentials} setting. */
public sealed interface GoogleLogin {
    record ApplicationDefault() implements GoogleLogin {}

    record None() implements GoogleLogin {}

    record KeyFile(Path path) implements GoogleLogin {}

    /** The JSON of a key file or of a sign-in, kept as a secret. */
    record Stored(Secret json) implements GoogleLogin {}
}
