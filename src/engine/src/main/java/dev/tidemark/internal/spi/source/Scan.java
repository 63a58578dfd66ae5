package dev.tidemark.internal.spi.source;

import static java.util.Objects.requireNonNullElse;

import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.FieldPath;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which documents a run reads. It is stored in the plan, so it is a format.
 *
 * @param from the least cursor position, inclusive. A source may return earlier documents too, where it cannot cut
 *     exactly. Null for no bound, which includes documents that lack the cursor.
 * @param until the cursor position that a backfill stops before, if any. A source may return later documents too.
 * @param whole every document in the table's range is read, and not only what may have changed
 * @param provesAbsence a key that the scan does not see is taken as deleted. No document that exists throughout the scan
 *     may then be missed, even if its cursor moves from one batch's range to another's.
 * @param only the fields that are needed, or null for all. A source may return more.
 * @param asOf by the source's own clock, if it dates its reads: a time before any of them
 * @param position whatever else the source's {@link Tracker} wants its readers to know
 */
public record Scan(
        @Nullable Cursor cursor,
        @Nullable Long from,
        @Nullable Long until,
        boolean whole,
        boolean provesAbsence,
        @Nullable List<FieldPath> only,
        @Nullable Instant asOf,
        Position position) {

    public Scan {
        position = requireNonNullElse(position, Position.NONE);
    }

    public Scan(@Nullable Cursor cursor, @Nullable Long from, boolean provesAbsence, @Nullable List<FieldPath> only) {
        this(cursor, from, null, from == null, provesAbsence, only, null, Position.NONE);
    }

    public static Scan full(@Nullable Cursor cursor) {
        return new Scan(cursor, null, false, null);
    }

    public static Scan startingAt(Cursor cursor, long from) {
        return new Scan(cursor, from, false, null);
    }

    /** Only what may have changed, from this cursor position on if one is given. */
    public Scan changesFrom(@Nullable Long least) {
        return new Scan(cursor, least, until, false, false, only, asOf, position);
    }

    /** Everything from the origin on, so that absence is proved. */
    public Scan wholeFrom(@Nullable Long origin) {
        return new Scan(cursor, origin, until, true, true, only, asOf, position);
    }

    public Scan only(List<FieldPath> fields) {
        return new Scan(cursor, from, until, whole, provesAbsence, fields, asOf, position);
    }

    public Scan asOf(Instant time) {
        return new Scan(cursor, from, until, whole, provesAbsence, only, time, position);
    }

    public Scan with(Position known) {
        return new Scan(cursor, from, until, whole, provesAbsence, only, asOf, known);
    }

    /** Whether a document with this position belongs. One without any does, as the source knows why it sent it. */
    public boolean holds(@Nullable Long cursorPosition) {
        return cursorPosition == null
                || ((from == null || cursorPosition >= from) && (until == null || cursorPosition < until));
    }
}
