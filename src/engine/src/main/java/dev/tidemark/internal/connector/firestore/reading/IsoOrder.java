package dev.tidemark.internal.connector.firestore.reading;

import com.google.firestore.v1.Document;
import com.google.firestore.v1.StructuredQuery.Filter;
import dev.tidemark.internal.connector.firestore.client.CollectionQuery;
import dev.tidemark.internal.connector.firestore.client.Database;
import dev.tidemark.internal.connector.firestore.client.Parallel;
import dev.tidemark.internal.connector.firestore.client.Protos;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * ISO text sorts by time only while all of it is UTC in one spelling. Otherwise a document of the cursor range can sort into
 * the <em>margin</em>, the hours before the cursor range's start, and the margin has to be read too.
 */
public final class IsoOrder {
    private static final Pattern UTC =
            Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(?:\\.\\d+)?(?:Z|\\+00:?00)?");
    private static final int PLACES = 8;
    private static final int TEXTS_PER_PLACE = 6;

    /** A margin of up to this many documents is looked at whole. */
    static final int TEXTS = PLACES * TEXTS_PER_PLACE;

    private IsoOrder() {}

    public static boolean isOutOfOrder(String text) {
        return !UTC.matcher(text).matches() && Times.parse(text).isPresent();
    }

    public static boolean needsMargin(Database database, Selection selection, Cursor cursor, long from) {
        Bounds bounds = new Bounds(cursor);
        Function<Filter, CollectionQuery> marginFrom = start -> selection
                .by(cursor.field(), List.of(start, bounds.before(from)))
                .keysOnly();
        CollectionQuery margin = marginFrom.apply(bounds.fromInAnyZone(from));
        long documents = database.count(margin, TEXTS + 1);
        if (documents <= TEXTS) {
            return documents > 0 && anyOutOfOrder(cursor, database.first(margin, TEXTS));
        }
        List<CollectionQuery> places =
                new ArrayList<>(List.of(margin, marginFrom.apply(bounds.fromDayOf(from)), margin.descending()));
        int steps = PLACES - places.size() + 1;
        for (int step = 1; step < steps; step++) {
            places.add(marginFrom.apply(bounds.from(from - Bounds.ZONE_MICROS * step / steps)));
        }
        return Parallel.map(places, place -> anyOutOfOrder(cursor, database.first(place, TEXTS_PER_PLACE)))
                .contains(true);
    }

    private static boolean anyOutOfOrder(Cursor cursor, List<Document> documents) {
        return documents.stream()
                .anyMatch(document ->
                        isOutOfOrder(Protos.find(cursor.field(), document).getStringValue()));
    }
}
