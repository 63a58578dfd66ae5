package dev.tidemark.internal.spi.source;

import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.FieldPath;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which documents a run reads.
 *
 * @param from the least cursor position, inclusive; there is no upper end. A source may return earlier documents too,
 *     where it cannot cut exactly. Null for a full scan, which includes documents that lack the cursor.
 * @param provesAbsence the run takes a key that it did not see as deleted. No document that exists throughout the scan
 *     may then be missed, even if its cursor moves from one batch's range to another's.
 * @param only the fields that are needed, or null for all. A source may return more.
 */
public record Scan(
        @Nullable Cursor cursor,
        @Nullable Long from,
        boolean provesAbsence,
        @Nullable List<FieldPath> only) {
    public static Scan full(@Nullable Cursor cursor) {
        return new Scan(cursor, null, false, null);
    }

    /** Whether a document with this position belongs. One without any does, as the source knows why it sent it. */
    public boolean holds(@Nullable Long position) {
        return from == null || position == null || position >= from;
    }

    public static Scan window(Cursor cursor, long from) {
        return new Scan(cursor, from, false, null);
    }
}
