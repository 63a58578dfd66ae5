package dev.tidemark.internal.settings;

import static java.util.stream.Collectors.joining;

import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code source} section of an export. Each connector has a public record of its own for it. */
public interface SourceSettings {
    /** The name of its type, as files write it. */
    String type();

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

    /** Whether it is files on this machine, which no cloud job has, and whose records had no ids in format 1. */
    default boolean isFiles() {
        return false;
    }

    /** The roles in Google Cloud that reading it takes. */
    default List<Grant> grants() {
        return List.of();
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
        public String type() {
            return "firestore";
        }

        @Override
        public List<Grant> grants() {
            return List.of(Grant.onProject(server.project(), "datastore.viewer"));
        }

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
                    !group && wildcards.isEmpty(),
                    where.stream()
                            .filter(Condition::ordersResults)
                            .map(Condition::field)
                            .toList()));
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

        /** Firestore orders the results by the field of each inequality. */
        boolean ordersResults() {
            return !List.of("==", "in", "array-contains", "array-contains-any").contains(operator);
        }
    }
}
