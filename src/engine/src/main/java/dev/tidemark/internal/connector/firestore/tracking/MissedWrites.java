package dev.tidemark.internal.connector.firestore.tracking;

import com.google.common.math.LongMath;
import com.google.firestore.v1.Document;
import dev.tidemark.internal.connector.firestore.client.Protos;
import dev.tidemark.internal.connector.firestore.client.Values;
import dev.tidemark.internal.connector.firestore.reading.IsoOrder;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.spi.source.Scan;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Tells from a document's update time and cursor whether a write to it can have escaped the runs.
 *
 * @param since the table had every write up to this time
 * @param floor no write since then that moved the cursor has set it below this position
 * @param lookback the shortest that a run has had since then
 * @param scan this run's
 */
record MissedWrites(Values values, Instant since, long floor, long lookback, Scan scan, Instant asOf) {
    boolean mayBeMissed(Document document) {
        Instant written = Protos.instant(document.getUpdateTime());
        if (!written.isAfter(since) || written.isAfter(asOf)) {
            return false;
        }
        Cursor cursor = scan.cursor();
        Long position = rangedPosition(document);
        if (cursor == null || position == null) {
            return true;
        }
        Long from = scan.from();
        // The first run after a write reads from its predecessor's time, less the lookback, at the latest.
        boolean datedByTheWrite =
                cursor.kind().isTime() && position >= LongMath.saturatedSubtract(Times.micros(written), lookback);
        return !datedByTheWrite && (from == null || position < from);
    }

    /** For one that {@link #mayBeMissed}: whether it is an edit that did not move the cursor. */
    boolean isEditBehindTheCursor(Document document) {
        Cursor cursor = scan.cursor();
        if (cursor == null || Protos.instant(document.getCreateTime()).isAfter(since)) {
            return false;
        }
        Long position = cursor.position(value(cursor, document));
        return position == null || position < floor;
    }

    /** Null unless a cursor range that holds the document's position is sure to return it. */
    private @Nullable Long rangedPosition(Document document) {
        Cursor cursor = scan.cursor();
        if (cursor == null) {
            return null;
        }
        Value value = value(cursor, document);
        boolean sortsByTime = !(value instanceof Value.Array)
                && !(value instanceof Value.Text text && IsoOrder.isOutOfOrder(text.value()));
        return sortsByTime ? cursor.position(value) : null;
    }

    private Value value(Cursor cursor, Document document) {
        return values.value(Protos.find(cursor.field(), document));
    }
}
