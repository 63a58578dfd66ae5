package dev.tidemark.internal.connector.firestore.reading;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.math.LongMath;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.spi.source.Inquiry;
import dev.tidemark.internal.spi.source.Position;
import dev.tidemark.internal.spi.source.Scan;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Chooses the range of cursors that a run reads, so that what the last run published is neither read nor staged again. */
public final class RecentRange {
    private static final String PART = "range";

    /** A transaction can commit 270 seconds after it took its cursor value. */
    private static final Duration LONGEST_COMMIT = Duration.ofMinutes(5);

    private static final long SECOND = 1_000_000;

    /** The last run read every document from this cursor position on that was written up to this time. */
    record Read(Instant asOf, long from, @Nullable Lookback lookback) {
        static Optional<Read> in(Position position) {
            return position.get(PART, Read.class);
        }

        boolean covers(Document document, long position) {
            Long version = document.version();
            return position >= from && version != null && version <= Times.micros(asOf);
        }
    }

    /** The next run's lookback, with its documents then. It had those edges since the given time. */
    private record Lookback(long from, long until, long documents, Instant since) {}

    private final Selection selection;
    private final Ranges.Counter counter;
    private final CollectionCursors cursors;

    public RecentRange(Selection selection, Ranges.Counter counter, CollectionCursors cursors) {
        this.selection = selection;
        this.counter = counter;
        this.cursors = cursors;
    }

    /** No later write that moves the cursor sets it below this position. */
    public static long floor(Position position, @Nullable Cursor cursor, long length) {
        Read read = Read.in(position).orElse(null);
        if (read == null || cursor == null) {
            return Long.MIN_VALUE;
        }
        Lookback lookback = read.lookback();
        if (lookback == null) {
            return read.from();
        }
        return hasRunOut(lookback, read, cursor, length) ? lookback.until() : lookback.from();
    }

    /** @param suggested a cursor range, with its time */
    public Scan open(Inquiry inquiry, Scan suggested, Cursor cursor, long from) {
        Read last = Read.in(inquiry.position()).orElse(null);
        if (last == null || inquiry.since() != null) {
            return suggested;
        }
        long start = from;
        if (cursor.kind().isTime()) {
            // A watermark that ran ahead of Firestore's clock hides no write that was dated by that clock.
            long byClock = Math.min(from, LongMath.saturatedSubtract(Times.micros(last.asOf()), inquiry.lookback()));
            start = Math.max(byClock, requireNonNullElse(inquiry.origin(), Long.MIN_VALUE));
        }
        Lookback lookback = last.lookback();
        if (lookback != null
                && lookback.from() <= start
                && start < lookback.until()
                && hasRunOut(lookback, last, cursor, inquiry.lookback())
                && count(cursor, lookback.from(), lookback.until(), requireNonNull(suggested.asOf()))
                        == lookback.documents()) {
            start = lookback.until();
        }
        return suggested
                .changesFrom(start)
                .with(suggested.position().with(PART, new Read(last.asOf(), last.from(), null)));
    }

    /** Notes what this run has read. */
    public Position close(Inquiry inquiry, Scan scan, Cursor cursor, Instant asOf, boolean countable) {
        long from = requireNonNullElse(scan.from(), Long.MIN_VALUE);
        long covered = Math.min(from, requireNonNullElse(inquiry.suggested().from(), Long.MIN_VALUE));
        Lookback before = Read.in(inquiry.position()).map(Read::lookback).orElse(null);
        OptionalLong greatest = countable
                ? cursors.greatest(cursor, cursor.kind().isTime() ? Times.micros(asOf) : Long.MAX_VALUE - 1)
                : OptionalLong.empty();
        Lookback next = null;
        if (greatest.isPresent()) {
            long start = Math.max(covered, LongMath.saturatedSubtract(greatest.getAsLong(), inquiry.lookback()));
            // Filters on ISO text go by whole seconds.
            long until = cursor.kind() == CursorKind.ISO
                    ? (Math.floorDiv(greatest.getAsLong(), SECOND) + 1) * SECOND
                    : greatest.getAsLong() + 1;
            boolean same = before != null && before.from() == start && before.until() == until;
            if (before != null && same && from == until) {
                next = before;
            } else if (start < until) {
                next = new Lookback(
                        start,
                        until,
                        count(cursor, start, until, asOf),
                        before != null && same ? before.since() : asOf);
            }
        }
        return Position.NONE.with(PART, new Read(asOf, from, next));
    }

    /** Whether the last run came late enough to see every write that the lookback waits for. */
    private static boolean hasRunOut(Lookback lookback, Read last, Cursor cursor, long length) {
        return cursor.kind().isTime()
                ? lookback.until() <= LongMath.saturatedSubtract(Times.micros(last.asOf()), length)
                : length == 0 || !lookback.since().plus(LONGEST_COMMIT).isAfter(last.asOf());
    }

    private long count(Cursor cursor, long from, long until, Instant at) {
        Bounds bounds = new Bounds(cursor);
        return counter.count(selection
                        .by(cursor.field(), List.of(bounds.from(from), bounds.before(until)))
                        .at(at))
                .documents();
    }
}
