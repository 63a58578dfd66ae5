package dev.tidemark.internal.connector.firestore;

import com.google.cloud.firestore.Firestore;
import dev.tidemark.internal.connector.firestore.FirestoreSettings.Condition;
import dev.tidemark.internal.connector.firestore.client.Database;
import dev.tidemark.internal.connector.firestore.client.FirestoreChannel;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.GoogleLogin;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.support.Retries;
import dev.tidemark.testkit.firestore.LocalFirestore;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A new project on a local Firestore, and sources over it. */
final class Fixture implements AutoCloseable {
    static final Secrets NO_SECRETS = new Secrets(Map.of(), name -> Optional.empty());

    final String project = LocalFirestore.newProject();

    /** The problem of each retry so far. */
    final List<String> retried = new CopyOnWriteArrayList<>();

    final Retries retries = new Retries(Duration.ofMillis(1), (problem, attempt, delay) -> retried.add(problem));

    private final LocalFirestore firestore;
    private final Map<String, Firestore> clients = new HashMap<>();
    private final List<Source> sources = new ArrayList<>();

    Fixture(LocalFirestore firestore) {
        this.firestore = firestore;
    }

    static com.google.cloud.Timestamp timestamp(Instant time) {
        return com.google.cloud.Timestamp.ofTimeMicroseconds(Times.micros(time));
    }

    Firestore client() {
        return client("(default)");
    }

    Firestore client(String database) {
        return clients.computeIfAbsent(database, unused -> firestore.client(project, database));
    }

    void write(Map<String, ? extends Map<String, ?>> documents) {
        LocalFirestore.write(client(), documents);
    }

    void write(int count, IntFunction<String> path, IntFunction<Map<String, ?>> fields) {
        Map<String, Map<String, ?>> documents = new LinkedHashMap<>();
        IntStream.range(0, count).forEach(i -> documents.put(path.apply(i), fields.apply(i)));
        write(documents);
    }

    FirestoreSettings.Server server(String database) {
        return new FirestoreSettings.Server(project, database, new GoogleLogin.None(), firestore.hostAndPort());
    }

    FirestoreSettings settings(String path, Condition... where) {
        return new FirestoreSettings(server("(default)"), path, false, List.of(where));
    }

    Source source(String path, Condition... where) {
        return source(settings(path, where));
    }

    Source group(String id, Condition... where) {
        return source(new FirestoreSettings(server("(default)"), id, true, List.of(where)));
    }

    Source source(FirestoreSettings settings) {
        return keep(new FirestoreSource(settings, NO_SECRETS, retries));
    }

    Source source(String path, Duration patience, long longestCount) {
        Database database = new Database(new FirestoreChannel(server("(default)"), NO_SECRETS, patience), retries);
        return keep(new FirestoreSource(settings(path), database, longestCount));
    }

    @Override
    public void close() {
        sources.forEach(Source::close);
        clients.values().forEach(Firestore::shutdownNow);
    }

    private Source keep(Source source) {
        sources.add(source);
        return source;
    }
}
