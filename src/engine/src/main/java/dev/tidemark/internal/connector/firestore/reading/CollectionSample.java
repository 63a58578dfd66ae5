package dev.tidemark.internal.connector.firestore.reading;

import dev.tidemark.internal.connector.firestore.client.CollectionQuery;
import dev.tidemark.internal.connector.firestore.client.Database;
import dev.tidemark.internal.connector.firestore.client.Parallel;
import dev.tidemark.internal.connector.firestore.client.QueryPager;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.spi.source.Survey;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Runs of documents from several places in a scan.
 *
 * @param whole the scan has no others
 * @param strays the query also returned documents that are not on the path
 */
public record CollectionSample(List<Document> documents, boolean whole, boolean strays) {
    /** So few are not worth the reads that it takes to find several places. */
    private static final int FEW = 25;

    private static final int PLACES = 10;
    private static final double TOLERANCE = 0.3;

    /** Cuts the ranges finely enough for {@link #take}. */
    public static Ranges prepare(Ranges ranges, int size) {
        return ranges.refinedFor(places(ranges, size), TOLERANCE);
    }

    public static CollectionSample take(Database database, BatchRead reading, Ranges ranges, int size) {
        long total = ranges.documents();
        if (total == 0 || size == 0) {
            return new CollectionSample(List.of(), total == 0, false);
        }
        int places = places(ranges, size);
        if (places == 1) {
            // The oldest of a cursor range were exported last time; new fields show in the newest.
            CollectionQuery query =
                    reading.isByCursor() && total > size ? ranges.query().descending() : ranges.query();
            CollectionSample run = run(database, reading, query, size, Survey.SAMPLE_BYTES);
            return new CollectionSample(run.documents(), run.whole() && total <= size, run.strays());
        }
        List<Ranges.Part> parts = ranges.parts(places);
        List<CollectionSample> runs = Parallel.map(
                parts,
                part -> run(
                        database,
                        reading,
                        ranges.query().between(part.start(), part.end()),
                        size * part.documents() / total,
                        Survey.SAMPLE_BYTES / parts.size()));
        return new CollectionSample(
                runs.stream().flatMap(run -> run.documents().stream()).toList(),
                false,
                runs.stream().anyMatch(CollectionSample::strays));
    }

    private static int places(Ranges ranges, int size) {
        return size <= FEW || ranges.documents() <= size ? 1 : Math.min(PLACES, size / 5);
    }

    /** Here {@code whole} says that the run was not cut short by its bytes. */
    private static CollectionSample run(
            Database database, BatchRead reading, CollectionQuery query, long size, long bytes) {
        List<Document> documents = new ArrayList<>();
        AtomicLong room = new AtomicLong(bytes);
        AtomicBoolean strays = new AtomicBoolean();
        database.read(query, new QueryPager.Limits(1, bytes / 2, size), reply -> {
            if (room.addAndGet(-reply.size()) < 0) {
                return false;
            }
            Document document = reading.document(reply);
            if (document != null) {
                documents.add(document);
            } else if (!reading.selection().contains(reply.document().getName())) {
                strays.set(true);
            }
            return true;
        });
        return new CollectionSample(documents, room.get() >= 0, strays.get());
    }
}
