package dev.tidemark.internal.secret;

import com.google.common.base.CharMatcher;
import dev.tidemark.internal.support.TextFiles;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Fetches secrets from the environment, files and the keychain. */
public final class Secrets {
    private final Map<String, String> environment;
    private final Function<String, Optional<String>> keychain;

    public Secrets(Map<String, String> environment, Function<String, Optional<String>> keychain) {
        this.environment = environment;
        this.keychain = keychain;
    }

    public String reveal(Secret secret) {
        return switch (secret.origin()) {
            case LITERAL -> secret.text();
            case ENV ->
                variable(secret.text())
                        .orElseThrow(() -> SecretCode.SECRET_MISSING.needsFix(
                                "The environment variable " + secret.text() + " is not set.",
                                "Set it where Tidemark runs."));
            case FILE -> file(Path.of(secret.text()));
            case KEYCHAIN ->
                variable(variableFor(secret.text()))
                        .or(() -> keychain.apply(secret.text()))
                        .orElseThrow(() -> SecretCode.SECRET_MISSING.needsFix(
                                "No keychain on this machine has the entry " + secret.text() + ".",
                                "Enter the secret when Tidemark asks for it, or set the environment variable "
                                        + variableFor(secret.text()) + "."));
        };
    }

    /** The variable that takes the place of a keychain entry, so that one file serves a laptop and a server. */
    public static String variableFor(String entry) {
        return "TIDEMARK_SECRET_" + entry.replaceAll("[^\\p{L}\\p{N}]", "_").toUpperCase(Locale.ROOT);
    }

    /** Editors end a file with a line break, which is never part of the secret. */
    private static String file(Path file) {
        String secret = CharMatcher.anyOf("\r\n").trimTrailingFrom(TextFiles.read(file));
        if (secret.isEmpty()) {
            throw SecretCode.SECRET_MISSING.needsFix(file + " is empty.", "Put the secret into it.");
        }
        return secret;
    }

    private Optional<String> variable(String name) {
        return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
    }
}
