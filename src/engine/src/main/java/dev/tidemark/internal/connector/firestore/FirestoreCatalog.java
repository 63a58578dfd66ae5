package dev.tidemark.internal.connector.firestore;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.TidemarkException.Kind;
import dev.tidemark.internal.connector.firestore.client.Database;
import dev.tidemark.internal.connector.firestore.client.FirestoreChannel;
import dev.tidemark.internal.connector.firestore.client.Parallel;
import dev.tidemark.internal.connector.firestore.reading.Ranges;
import dev.tidemark.internal.connector.firestore.reading.Selection;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.spi.source.Catalog;
import dev.tidemark.internal.support.Retries;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The collections of one database. */
public final class FirestoreCatalog implements Catalog {

    private final FirestoreSettings.Server server;
    private final Database database;

    public FirestoreCatalog(FirestoreSettings.Server server, Secrets secrets, Retries retries) {
        this.server = server;
        database = new Database(new FirestoreChannel(server, secrets, FirestoreChannel.PATIENCE), retries);
    }

    @Override
    public List<Entry> list() {
        return entries(database.collections(FirestoreChannel.root(server)).stream(), "collection");
    }

    @Override
    public List<Entry> children(String name) {
        return entries(expand(List.of(name + "/*/*"), path -> false, true).names().stream(), "subcollection");
    }

    @Override
    public Expansion expand(List<String> patterns, Predicate<String> excepted, boolean search) {
        return new CollectionSearch(database, server, CollectionSearch.MOST_READS)
                .expand(patterns.stream().map(CollectionPattern::of).toList(), excepted, search);
    }

    @Override
    public void close() {
        database.close();
    }

    private List<Entry> entries(Stream<String> paths, String kind) {
        return Parallel.map(paths.distinct().sorted().toList(), path -> new Entry(path, kind, count(path)));
    }

    @Override
    public @Nullable Long count(String path) {
        Selection selection = new Selection(new FirestoreSettings(server, path, false, List.of()));
        try {
            return new Ranges.Counter(database, selection.prefix(), Ranges.LONGEST_COUNT)
                    .count(selection.query())
                    .documents();
        } catch (TidemarkException e) {
            if (e.kind() == Kind.STOPPED) {
                throw e;
            }
            return null;
        }
    }
}
