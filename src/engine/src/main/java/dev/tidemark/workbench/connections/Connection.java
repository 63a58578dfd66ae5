package dev.tidemark.workbench.connections;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * An entry of {@code connections.yaml}, saved or not.
 *
 * @param settings by the type's keys; blank ones are dropped. Several {@code url}s are separated by commas.
 *     {@code password} and {@code apiKey} hold a reference such as {@code ${env:NAME}}, or the secret as it was typed,
 *     which saving moves to the keychain. {@code credentials} is absent for application default credentials, or holds
 *     {@code none}, a key file's path, a reference, or the result of {@link GoogleSignIn}, which saving moves too.
 */
public record Connection(String name, Type type, Map<String, String> settings) {
    public Connection {
        settings = ImmutableMap.copyOf(Maps.filterValues(settings, value -> !value.isBlank()));
    }

    public enum Type {
        FIRESTORE("Firestore"),
        ELASTICSEARCH("Elasticsearch"),
        BIGQUERY("BigQuery"),
        DUCKDB("DuckDB");

        private final String label;

        Type(String label) {
            this.label = label;
        }

        public String label() {
            return label;
        }

        /** As files write it. */
        public String spelling() {
            return name().toLowerCase(Locale.ROOT);
        }

        public boolean isSource() {
            return this == FIRESTORE || this == ELASTICSEARCH;
        }

        /** What a form offers. Other keys that a file holds are left as they are. */
        public List<String> keys() {
            return switch (this) {
                case FIRESTORE -> List.of("project", "database", "credentials", "emulator");
                case ELASTICSEARCH ->
                    List.of("url", "cloudId", "user", "password", "apiKey", "caCertificate", "caFingerprint");
                case BIGQUERY ->
                    List.of(
                            "project",
                            "dataset",
                            "location",
                            "billingProject",
                            "credentials",
                            "endpoint",
                            "storageEndpoint");
                case DUCKDB -> List.of("path");
            };
        }
    }

    /** Empty if it is left out. */
    public String setting(String key) {
        return settings.getOrDefault(key, "");
    }

    /** Leaves out the settings, which may hold a secret. */
    @Override
    public String toString() {
        return type.label() + " " + name;
    }
}
