package dev.tidemark.internal.connector.firestore;

import static java.util.stream.Collectors.joining;

import dev.tidemark.internal.connector.firestore.reading.Selection;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.settings.DocumentPaths;
import dev.tidemark.internal.settings.GoogleLogin;
import dev.tidemark.internal.settings.Grant;
import dev.tidemark.internal.settings.SourceSettings;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A collection or a collection group.
 *
 * @param path a collection's path, in which a document may be a {@code {wildcard}}; or a collection group's id
 * @param audit reads a day; null for the default
 * @param withoutCursor null to scan for as long as that is cheap
 */
public record FirestoreSettings(
        Server server,
        String path,
        boolean group,
        List<Condition> where,
        @Nullable Long audit,
        @Nullable WithoutCursor withoutCursor)
        implements SourceSettings {
    /** How the runs of an export that has no cursor find changes. */
    public enum WithoutCursor {
        SCAN,
        /** By counts and the audit alone. */
        COUNT
    }

    public FirestoreSettings(Server server, String path, boolean group, List<Condition> where) {
        this(server, path, group, where, null, null);
    }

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

    /** A listener that names no collection is accepted, and then hears nothing. */
    @Override
    public boolean canBeFollowed() {
        return !new Selection(this).isAnyCollection();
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

    /** @param emulator host:port of a server that is dialled in plain text, with no credentials */
    public record Server(
            String project,
            String database,
            GoogleLogin login,
            @Nullable String emulator) {}

    /** @param operator one of {@link #OPERATORS}; those that take several values get an array */
    public record Condition(FieldPath field, String operator, Value value) {
        public static final List<String> OPERATORS =
                List.of("==", "!=", "<", "<=", ">", ">=", "in", "not-in", "array-contains", "array-contains-any");

        /** Firestore orders the results by the field of each inequality. */
        boolean ordersResults() {
            return !List.of("==", "in", "array-contains", "array-contains-any").contains(operator);
        }
    }
}
