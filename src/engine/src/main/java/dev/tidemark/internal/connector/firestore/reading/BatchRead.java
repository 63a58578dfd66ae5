package dev.tidemark.internal.connector.firestore.reading;

import com.google.firestore.v1.StructuredQuery.Filter;
import dev.tidemark.internal.connector.firestore.client.CollectionQuery;
import dev.tidemark.internal.connector.firestore.client.Reply;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.spi.source.Scan;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A scan as Firestore is asked for it.
 *
 * @param margin the cursor range's query starts early enough for ISO text of any zone; see {@link IsoOrder}
 * @param published what the last run read, and so is left out
 */
public record BatchRead(Selection selection, Scan scan, boolean margin, RecentRange.@Nullable Read published) {
    public BatchRead(Selection selection, Scan scan, boolean margin) {
        this(selection, scan, margin, RecentRange.Read.in(scan.position()).orElse(null));
    }

    public CollectionQuery query() {
        Cursor cursor = scan.cursor();
        Long from = scan.from();
        CollectionQuery query = selection.query();
        if (cursor != null && from != null) {
            Bounds bounds = new Bounds(cursor);
            Filter start = margin ? bounds.fromInAnyZone(from) : bounds.from(from);
            query = selection.by(cursor.field(), List.of(start, bounds.upTo(Long.MAX_VALUE)));
        }
        List<FieldPath> only = scan.only();
        if (only == null) {
            return query;
        }
        return query.only(Stream.concat(only.stream(), Stream.ofNullable(cursor).map(Cursor::field))
                .toList());
    }

    public boolean isByCursor() {
        return scan.cursor() != null && scan.from() != null;
    }

    /** Null for a document that the query returns though the scan does not have it. */
    @Nullable
    public Document document(Reply reply) {
        Document document = selection.document(reply.encoded(), reply.readTime());
        Cursor cursor = scan.cursor();
        Long from = scan.from();
        if (document == null || cursor == null || from == null) {
            return document;
        }
        Long position = cursor.positionIn(document.fields());
        return position != null && position >= from && (published == null || !published.covers(document, position))
                ? document
                : null;
    }
}
