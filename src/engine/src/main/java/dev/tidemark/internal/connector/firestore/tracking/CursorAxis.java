package dev.tidemark.internal.connector.firestore.tracking;

import static java.util.Objects.requireNonNullElse;

import com.google.firestore.v1.Document;
import dev.tidemark.internal.connector.firestore.client.CollectionQuery;
import dev.tidemark.internal.connector.firestore.client.Protos;
import dev.tidemark.internal.connector.firestore.reading.Bounds;
import dev.tidemark.internal.connector.firestore.reading.Selection;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.spi.source.Extent;
import java.util.Comparator;
import java.util.List;

/**
 * Documents by cursor position, for a table whose names cannot be counted, and as a second opinion on one whose can.
 * Documents without a cursor are not on it. ISO text has no such axis, since its stored order need not be time order.
 *
 * @param origin the least position that belongs
 */
record CursorAxis(Selection selection, Cursor cursor, long origin) implements CountAxis {
    static final String ID = "cursors";

    @Override
    public String id() {
        return ID;
    }

    @Override
    public Comparator<String> order() {
        return Comparator.comparingLong(Long::parseLong);
    }

    @Override
    public boolean hasTies() {
        return true;
    }

    @Override
    public Extent extent(AxisRange span) {
        String until = span.until();
        return new Extent.Cursors(from(span), until == null ? Long.MAX_VALUE : Long.parseLong(until));
    }

    @Override
    public CollectionQuery query(AxisRange span) {
        Bounds bounds = new Bounds(cursor);
        String until = span.until();
        return selection.by(
                cursor.field(),
                List.of(
                        bounds.from(from(span)),
                        until == null ? bounds.upTo(Long.MAX_VALUE) : bounds.before(Long.parseLong(until))));
    }

    @Override
    public String place(Document document) {
        Long position = cursor.position(selection.values().value(Protos.find(cursor.field(), document)));
        return Long.toString(requireNonNullElse(position, Long.MAX_VALUE));
    }

    private long from(AxisRange span) {
        String from = span.from();
        return from == null ? origin : Long.parseLong(from);
    }
}
