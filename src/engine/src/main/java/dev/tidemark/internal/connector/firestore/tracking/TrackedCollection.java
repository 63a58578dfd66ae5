package dev.tidemark.internal.connector.firestore.tracking;

import dev.tidemark.internal.connector.firestore.client.CollectionQuery;
import dev.tidemark.internal.connector.firestore.client.Database;
import dev.tidemark.internal.connector.firestore.reading.BatchRead;
import dev.tidemark.internal.connector.firestore.reading.Ranges;
import dev.tidemark.internal.connector.firestore.reading.Selection;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.TableView;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The documents that a table is held against, at one time.
 *
 * @param origin documents before this cursor position, and those with none, are not the table's
 * @param changelog the table has the Firebase layout, and so no column for the cursor
 */
record TrackedCollection(
        Database database,
        Selection selection,
        Ranges.Counter counter,
        @Nullable Cursor cursor,
        @Nullable Long origin,
        boolean changelog,
        Instant at) {

    /** How all of them are read. ISO text of any zone is taken in, and dropped again by its position. */
    BatchRead everything() {
        return new BatchRead(
                selection,
                Scan.full(cursor).wholeFrom(origin),
                origin != null && cursor != null && cursor.kind() == CursorKind.ISO);
    }

    /** Whether a count of {@link #everything} can hold documents that are not exported. */
    boolean countsTooMany() {
        return selection.hasWildcards() || everything().margin();
    }

    /** The best first. An inequality in {@code where} makes Firestore order by its field, and not by name. */
    List<CountAxis> axes(TableView.Naming naming) {
        List<CountAxis> axes = new ArrayList<>();
        if (hasNamesInOrder(naming)) {
            boolean byId = naming == TableView.Naming.ID;
            axes.add(new NameAxis(selection, (byId ? selection.prefix() : selection.root()) + "/", byId || changelog));
        }
        if (!changelog && cursor != null && cursor.kind() != CursorKind.ISO) {
            axes.add(new CursorAxis(selection, cursor, origin == null ? Long.MIN_VALUE : origin));
        }
        return axes;
    }

    /** Whether they come in an order of names that the table shows, and that the position may therefore hold. */
    boolean hasNamesInOrder(TableView.Naming naming) {
        return everything().query().isByName()
                && (naming == TableView.Naming.KEY || (naming == TableView.Naming.ID && selection.hasOneParent()));
    }

    long count(CollectionQuery query) {
        return ranges(query).documents();
    }

    Ranges ranges(CollectionQuery query) {
        return counter.count(query.at(at));
    }
}
