package dev.tidemark.internal.connector.firestore;

import com.google.firestore.v1.Cursor;
import com.google.firestore.v1.Document;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.connector.firestore.client.Database;
import dev.tidemark.internal.connector.firestore.client.Failures;
import dev.tidemark.internal.connector.firestore.client.Parallel;
import dev.tidemark.internal.connector.firestore.reading.Partitions;
import dev.tidemark.internal.connector.firestore.reading.Selection;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The documents of a path that are asked for their subcollections. Only a listing shows those that exist merely as
 * parents of others, and it always starts at the first name. So half of a sample is listed, and the other half is spread
 * over the collection.
 *
 * @param whole the collections have no others
 */
record ParentSample(List<String> names, boolean whole) {
    private static final int LONGEST_PAGE = 300;
    private static final int FEWEST_PLACES = 20;

    private record Listing(String collection, String token) {}

    /** @param collections the full names of those that are known to be on the path */
    static ParentSample take(Database database, Selection selection, List<String> collections, int most) {
        Set<String> names = new LinkedHashSet<>(spread(database, selection, most));
        int left = most - names.size();
        Deque<Listing> open = new ArrayDeque<>();
        collections.forEach(collection -> open.add(new Listing(collection, "")));
        while (left > 0 && !open.isEmpty()) {
            List<Listing> round = Stream.generate(open::remove)
                    .limit(Math.min(left, open.size()))
                    .toList();
            int size = Math.min(LONGEST_PAGE, left / round.size());
            List<Database.Parents> pages =
                    Parallel.map(round, listing -> database.parents(listing.collection(), size, listing.token()));
            for (int i = 0; i < pages.size(); i++) {
                Database.Parents page = pages.get(i);
                names.addAll(page.names());
                left -= Math.max(1, page.names().size());
                if (!page.nextToken().isEmpty()) {
                    open.add(new Listing(round.get(i).collection(), page.nextToken()));
                }
            }
        }
        return new ParentSample(List.copyOf(names), open.isEmpty());
    }

    /** Empty if all can be listed. The places move from day to day, so that later searches ask other documents. */
    private static List<String> spread(Database database, Selection selection, int most) {
        int places = FEWEST_PLACES
                + (int) (Duration.between(Instant.EPOCH, Instant.now()).toDays() % FEWEST_PLACES);
        int each = most / 2 / places;
        try {
            if (each == 0 || database.count(selection.query(), most + 1L) <= most) {
                return List.of();
            }
            List<Cursor> starts = Partitions.edges(database, selection, places);
            return Parallel.map(
                            starts,
                            start -> database.first(selection.query().keysOnly().between(start, null), each))
                    .stream()
                    .flatMap(List::stream)
                    .map(Document::getName)
                    .filter(selection::contains)
                    .toList();
        } catch (TidemarkException e) {
            if (Failures.lacksIndex(e)) {
                return List.of();
            }
            throw e;
        }
    }
}
