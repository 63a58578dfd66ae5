package dev.tidemark.internal.settings;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.secret.Secret;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code source} section of an export. */
public sealed interface SourceSettings {
    /** Which documents these are, whatever the address and password. Stored in the state, so it is a format. */
    String identity();

    /** The filter in one spelling, or empty. Only its digest is stored. */
    String filter();

    /** For people. */
    String label();

    /** Whether the source tells of changes as they happen. */
    default boolean canBeFollowed() {
        return false;
    }

    /** Whether documents commonly leave the source because they are old, and not because they were deleted. */
    default boolean hasRetention() {
        return false;
    }

    /** Empty where a document's key is no path. */
    default Optional<DocumentPaths> paths() {
        return Optional.empty();
    }

    /** The list price of reading one document, in US dollars. */
    default double pricePerRead() {
        return 0;
    }

    /** @param emulator host:port of a server that is dialled in plain text, with no credentials */
    record FirestoreServer(
            String project,
            String database,
            GoogleLogin login,
            @Nullable String emulator) {}

    /**
     * @param path a collection's path, in which a document may be a {@code {wildcard}}; or a collection group's id
     */
    record Firestore(FirestoreServer server, String path, boolean group, List<Condition> where)
            implements SourceSettings {
        @Override
        public String identity() {
            return "firestore " + server.project() + "/" + server.database() + (group ? "/**/" : "/") + path;
        }

        @Override
        public String filter() {
            return where.stream()
                    .map(condition ->
                            condition.field() + " " + condition.operator() + " " + JsonValues.json(condition.value()))
                    .sorted()
                    .collect(joining(" and "));
        }

        @Override
        public String label() {
            return "Firestore " + server.project() + "/" + path;
        }

        @Override
        public boolean canBeFollowed() {
            return true;
        }

        @Override
        public Optional<DocumentPaths> paths() {
            List<String> wildcards = Stream.of(path.split("/", -1))
                    .filter(segment -> !group && segment.matches("\\{[^{}]+}"))
                    .toList();
            return Optional.of(new DocumentPaths(
                    "projects/" + server.project() + "/databases/" + server.database() + "/documents/",
                    wildcards,
                    !group && wildcards.isEmpty()));
        }

        /** For regions in the United States, as of December 2026. */
        @Override
        public double pricePerRead() {
            return 0.03 / 100_000;
        }
    }

    /** @param operator one of {@link #OPERATORS}; those that take several values get an array */
    record Condition(FieldPath field, String operator, Value value) {
        public static final List<String> OPERATORS =
                List.of("==", "!=", "<", "<=", ">", ">=", "in", "not-in", "array-contains", "array-contains-any");
    }

    /**
     * @param urls never empty, and free of credentials; a Cloud ID has been decoded into one
     * @param caFingerprint SHA-256 in lower-case hex, without colons
     */
    record ElasticsearchServer(
            List<URI> urls,
            @Nullable String user,
            @Nullable Secret password,
            @Nullable Secret apiKey,
            @Nullable Path caCertificate,
            @Nullable String caFingerprint) {}

    /**
     * @param index names, aliases, patterns or data streams, separated by commas
     * @param query a query clause as JSON, with its keys sorted
     */
    record Elasticsearch(
            ElasticsearchServer server,
            String index,
            @Nullable String query) implements SourceSettings {
        @Override
        public String identity() {
            return "elasticsearch " + index;
        }

        @Override
        public String filter() {
            return requireNonNullElse(query, "");
        }

        @Override
        public String label() {
            return "Elasticsearch " + index;
        }

        @Override
        public boolean hasRetention() {
            return true;
        }
    }

    /**
     * @param folder where a relative pattern starts
     * @param pattern a file or a glob, as the export file has it
     */
    record JsonLines(Path folder, String pattern) implements SourceSettings {
        /** A path is an address: the same records may be in another file tomorrow, or on another machine. */
        @Override
        public String identity() {
            return "file";
        }

        @Override
        public String filter() {
            return "";
        }

        @Override
        public String label() {
            return "Files " + pattern;
        }
    }
}
