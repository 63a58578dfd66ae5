package dev.tidemark.desktop.setup;

import dev.tidemark.workbench.connections.Connection;
import java.util.List;

/** The ways of proving who the user is, each with the fields that it fills. */
enum Login {
    BROWSER,
    DEFAULT,
    KEY_FILE,
    PASSWORD,
    API_KEY,
    NONE;

    static List<Login> offeredFor(Connection.Type type) {
        return switch (type) {
            case FIRESTORE, BIGQUERY -> List.of(BROWSER, DEFAULT, KEY_FILE, NONE);
            case ELASTICSEARCH -> List.of(PASSWORD, API_KEY, NONE);
            case DUCKDB -> List.of(NONE);
        };
    }

    static Login of(Connection connection) {
        if (connection.type() == Connection.Type.DUCKDB) {
            return NONE;
        } else if (connection.type() == Connection.Type.ELASTICSEARCH) {
            return !connection.setting("apiKey").isEmpty()
                    ? API_KEY
                    : connection.setting("user").isEmpty() ? NONE : PASSWORD;
        }
        String credentials = connection.setting("credentials");
        return switch (credentials) {
            case "" -> DEFAULT;
            case "none" -> NONE;
            default -> credentials.startsWith("${keychain:") ? BROWSER : KEY_FILE;
        };
    }
}
