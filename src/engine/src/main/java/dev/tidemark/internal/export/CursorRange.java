package dev.tidemark.internal.export;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.math.LongMath;
import dev.tidemark.api.RunOptions;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.Export;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The part of the cursor's range that a run reads.
 *
 * @param from inclusive; null for a full scan
 * @param next the watermark that the run publishes
 */
record CursorRange(
        @Nullable Long watermark,
        @Nullable Long from,
        @Nullable Long next) {
    static final CursorRange EVERYTHING = new CursorRange(null, null, null);

    /** @param floor the adopted watermark of a table without a key */
    static CursorRange of(
            Session session,
            Baseline baseline,
            Cursor cursor,
            @Nullable Long watermark,
            @Nullable Long floor,
            Purpose purpose,
            RunOptions options) {
        Export export = session.export();
        long lookback = CursorChoice.lookback(requireNonNull(export.cursor()), cursor);
        Long since =
                options.since().map(text -> CursorChoice.since(text, cursor)).orElse(null);
        Long from;
        if (purpose != Purpose.RUN || export.destination().mode() == Destination.Mode.REPLACE) {
            from = null;
        } else if (watermark == null) {
            from = baseline.filledBy() == null ? since : null;
        } else {
            long least = cursor.kind().isTime() ? Times.LEAST_MICROS : Long.MIN_VALUE;
            from = Math.max(
                    least,
                    Math.min(
                            LongMath.saturatedSubtract(watermark, lookback),
                            requireNonNullElse(since, Long.MAX_VALUE)));
        }
        if (floor != null) {
            if (since != null && since <= floor) {
                session.events()
                        .warn("--since cannot reach back to the adopted watermark " + cursor.watermark(floor)
                                + ", so the window starts just after it.");
            }
            from = Math.max(requireNonNullElse(from, Long.MIN_VALUE), floor + 1);
        }
        return new CursorRange(
                watermark, from, purpose == Purpose.RUN ? next(session, baseline, cursor, watermark) : watermark);
    }

    /** Asked before any document is read, so that whatever is written during the run lies in the next window. */
    private static @Nullable Long next(Session session, Baseline baseline, Cursor cursor, @Nullable Long watermark) {
        OptionalLong greatest = session.source().greatest(cursor, baseline.cap(cursor));
        if (greatest.isEmpty()) {
            return watermark;
        }
        return Math.max(greatest.getAsLong(), requireNonNullElse(watermark, Long.MIN_VALUE));
    }
}
