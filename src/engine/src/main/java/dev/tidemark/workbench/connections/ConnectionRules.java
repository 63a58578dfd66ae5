package dev.tidemark.workbench.connections;

import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.settings.Addresses;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** What a form can tell about a connection without trying it. */
final class ConnectionRules {
    private static final Map<String, Consumer<String>> PARSERS = Map.of(
            "project", Addresses::project,
            "billingProject", Addresses::project,
            "database", Addresses::database,
            "dataset", Addresses::dataset,
            "emulator", Addresses::hostAndPort,
            "url", Addresses::url,
            "endpoint", Addresses::url,
            "cloudId", Addresses::cloudId,
            "caFingerprint", Addresses::fingerprint,
            "path", ConnectionRules::path);

    private final Connection connection;
    private final Map<String, String> problems = new LinkedHashMap<>();

    private ConnectionRules(Connection connection) {
        this.connection = connection;
    }

    static Map<String, String> problems(Connection connection, Set<String> taken) {
        ConnectionRules rules = new ConnectionRules(connection);
        rules.refuseIf(
                !connection.name().matches("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N} ._-]{0,99}(?<! )"),
                "name",
                "Write a name of letters, digits, spaces, dots and dashes, such as shop-prod.");
        rules.refuseIf(taken.contains(connection.name()), "name", "Another connection has this name.");
        connection.type().keys().forEach(rules::parse);
        switch (connection.type()) {
            case FIRESTORE -> rules.require("project", "Write the project's id, such as shop-prod.");
            case ELASTICSEARCH -> rules.elasticsearch();
            case BIGQUERY -> {
                rules.require("project", "Write the project's id, such as shop-dwh.");
                rules.require("dataset", "Write the dataset that takes the tables, such as raw.");
            }
            case DUCKDB -> rules.require("path", "Choose a file, such as shop.duckdb. It need not exist yet.");
        }
        return rules.problems;
    }

    private void elasticsearch() {
        refuseIf(!has("url") && !has("cloudId"), "url", "Write an address such as https://search.example.com:9200.");
        refuseIf(has("url") && has("cloudId"), "cloudId", "Give an address or a Cloud ID, not both.");
        refuseIf(has("user") && has("apiKey"), "apiKey", "Give a user or an API key, not both.");
        refuseIf(has("user") && !has("password"), "password", "Enter this user's password.");
        refuseIf(has("password") && !has("user"), "user", "Write the user whose password this is.");
        refuseIf(
                has("caCertificate") && has("caFingerprint"),
                "caFingerprint",
                "Give the certificate or its fingerprint, not both.");
        boolean plain = ConnectionText.values(connection, "url").stream().anyMatch(url -> url.matches("(?i)http:.*"));
        for (String key : List.of("caCertificate", "caFingerprint")) {
            refuseIf(plain && has(key), key, "This needs an https:// address.");
        }
    }

    private void parse(String key) {
        Consumer<String> parser = PARSERS.getOrDefault(key, anything -> {});
        try {
            ConnectionText.values(connection, key).stream()
                    .filter(value -> !Secret.isReference(value))
                    .forEach(parser);
        } catch (IllegalArgumentException e) {
            refuseIf(true, key, String.valueOf(e.getMessage()));
        }
    }

    private static Path path(String text) {
        try {
            return Path.of(text);
        } catch (InvalidPathException e) {
            throw new IllegalArgumentException("That is no path on this system.", e);
        }
    }

    private boolean has(String key) {
        return !ConnectionText.values(connection, key).isEmpty();
    }

    private void require(String key, String remedy) {
        refuseIf(!has(key), key, remedy);
    }

    private void refuseIf(boolean wrong, String key, String remedy) {
        if (wrong) {
            problems.putIfAbsent(key, remedy);
        }
    }
}
