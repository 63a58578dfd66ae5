package dev.tidemark.internal.connector.firestore;

import com.google.common.base.Splitter;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The collections of one database. */
public final class FirestoreCatalog implements Catalog {
    /** Firestore lists subcollections for one document at a time, so only so many are asked. */
    private static final int PARENTS = 20;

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
        List<String> segments = Splitter.on('/').splitToList(name);
        String parent = name + "/" + wildcard(segments) + "/";
        return entries(
                Parallel.map(documents(segments), database::collections).stream()
                        .flatMap(List::stream)
                        .map(id -> parent + id),
                "subcollection");
    }

    @Override
    public void close() {
        database.close();
    }

    /** The names of some documents in the collections that the path stands for. */
    private List<String> documents(List<String> path) {
        List<String> parents = List.of(FirestoreChannel.root(server));
        for (int i = 0; i < path.size(); i += 2) {
            String collection = path.get(i);
            if (i + 1 < path.size() && !Selection.isWildcard(path.get(i + 1))) {
                String step = "/" + collection + "/" + path.get(i + 1);
                parents = parents.stream().map(parent -> parent + step).toList();
            } else {
                int each = Math.max(2, PARENTS / Math.max(1, parents.size()));
                parents = Parallel.map(parents, parent -> database.parents(parent, collection, each)).stream()
                        .flatMap(List::stream)
                        .limit(PARENTS)
                        .toList();
            }
        }
        return parents;
    }

    private List<Entry> entries(Stream<String> paths, String kind) {
        return Parallel.map(paths.distinct().sorted().toList(), path -> new Entry(path, kind, count(path)));
    }

    private @Nullable Long count(String path) {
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

    /** {@code {shop}} for a document of {@code shops}. */
    private static String wildcard(List<String> path) {
        String word = path.get(path.size() - 1)
                .replaceAll("[{}]", "_")
                .replaceFirst("(?<=..)ies$", "y")
                .replaceFirst("(?<=ss|x|ch|sh)es$|(?<=[^su])s$", "");
        String wildcard = "{" + word + "}";
        for (int number = 2; path.contains(wildcard); number++) {
            wildcard = "{" + word + number + "}";
        }
        return wildcard;
    }
}
