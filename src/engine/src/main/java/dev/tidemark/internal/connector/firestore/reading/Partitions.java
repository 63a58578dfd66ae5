package dev.tidemark.internal.connector.firestore.reading;

import com.google.firestore.v1.Cursor;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.TidemarkException.Kind;
import dev.tidemark.internal.connector.firestore.client.CollectionQuery;
import dev.tidemark.internal.connector.firestore.client.Database;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** The server's own cut of a full scan, which takes one call where {@link Ranges} takes several for each part. */
public final class Partitions {
    private Partitions() {}

    /** Empty where the server has no cut that fits: it knows no filters, and cuts all collections of an id together. */
    public static Optional<List<Ranges.Part>> of(Database database, BatchRead reading, long documents, int count) {
        Selection selection = reading.selection();
        if (count < 2 || documents < count || reading.isByCursor() || selection.isFiltered()) {
            return Optional.empty();
        }
        List<Cursor> edges = edges(database, selection, count - 1);
        if (edges.size() != count - 1) {
            return Optional.empty();
        }
        return Optional.of(IntStream.range(0, count)
                .mapToObj(i -> new Ranges.Part(
                        i == 0 ? null : edges.get(i - 1),
                        i == count - 1 ? null : edges.get(i),
                        documents * (i + 1) / count - documents * i / count))
                .toList());
    }

    /** Up to this many places that cut the selection evenly, in order. */
    public static List<Cursor> edges(Database database, Selection selection, int places) {
        return ask(database, selection, places).stream()
                .filter(edge -> edge.getValuesCount() == 1
                        && selection.contains(edge.getValues(0).getReferenceValue()))
                .map(edge -> edge.toBuilder().setBefore(true).build())
                .distinct()
                .map(edge -> Map.entry(new SplitPoints(edge, selection.root()).digits(), edge))
                .sorted(Map.Entry.comparingByKey(SplitPoints.ORDER))
                .map(Map.Entry::getValue)
                .toList();
    }

    private static List<Cursor> ask(Database database, Selection selection, int places) {
        if (selection.isAnyCollection()) {
            return List.of();
        }
        try {
            return database.partitions(CollectionQuery.of(selection.root(), selection.collectionId(), true), places);
        } catch (TidemarkException e) {
            if (e.kind() == Kind.STOPPED) {
                throw e;
            }
            // The emulator does not serve the call. A fault that matters will show again in the counts.
            return List.of();
        }
    }
}
