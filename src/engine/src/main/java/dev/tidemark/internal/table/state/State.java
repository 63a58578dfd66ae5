package dev.tidemark.internal.table.state;

import com.google.common.collect.Comparators;
import dev.tidemark.api.Verdict;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.spi.source.FeedPosition;
import dev.tidemark.internal.table.sql.Target;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one row of {@code _tidemark_T}.
 *
 * @param runId of the last published run or other change, and the fence that every publish must pass; empty before the first
 * @param published what that run stored with its rows
 * @param checkpoint the same, or that of a later run which had nothing to publish
 * @param rewound the greatest cursor position of any row that was superseded by one with a lesser cursor
 * @param lastRun null before the first run
 * @param following null until the table is first followed
 * @param migration null unless one is unfinished
 */
public record State(
        String runId,
        Checkpoint published,
        Checkpoint checkpoint,
        @Nullable Long rewound,
        @Nullable Fingerprint export,
        Schema columns,
        @Nullable LastRun lastRun,
        @Nullable Following following,
        @Nullable Journal migration) {
    public static final int FORMAT = 2;
    public static final State NONE =
            new State("", Checkpoint.NONE, Checkpoint.NONE, null, null, Schema.EMPTY, null, null, null);

    private static final int RECEIPTS_KEPT = 10;

    /**
     * @param readUntil the latest {@code _read_at} so far
     * @param receipts newest first, so that a run which lost its reply finds itself even after others have followed
     * @param tombstones those of the last full scan, if the source can be followed
     */
    public record LastRun(
            String export,
            long staged,
            Instant readUntil,
            List<Receipt> receipts,
            @Nullable Tombstones tombstones,
            Coverage coverage,
            @Nullable Totals totals,
            @Nullable Verdict verdict) {}

    /**
     * A scan dates its tombstones by its start, which can be long before the delete that a follower is yet to hear of.
     *
     * @param from none is dated earlier
     * @param until by the warehouse's clock, when the scan had ended
     */
    public record Tombstones(Instant from, Instant until) {}

    public record Receipt(String runId, long published, long extra) {}

    /**
     * @param follower the only one that may flush; empty once a run has built the table anew
     * @param position every change up to there is in the table
     * @param readUntil the latest {@code _read_at} that a flush has published
     * @param oldFlush a follower of format 1 had the table, and its owner has not set {@code flush} since
     */
    public record Following(
            String follower,
            @Nullable FeedPosition position,
            Receipt lastFlush,
            Instant readUntil,
            Tails tails,
            boolean oldFlush) {}

    public Tails tails() {
        return following == null ? Tails.NONE : following.tails;
    }

    /** Whether the follower has to listen again from the position. What its tails hold is then void. */
    public boolean isDismissed() {
        return following != null && following.follower.isEmpty();
    }

    /**
     * A time before every tombstone of a removal that a listener tells of. One that is told again can come with a later
     * time than its tombstone has.
     *
     * @param since the listener's position before it
     */
    public Instant beforeTombstonesOf(Instant since) {
        Tombstones scanned = tombstones();
        return scanned != null && scanned.until.plus(Target.CLOCK_MARGIN).isAfter(since)
                ? Comparators.min(since, scanned.from.minus(1, ChronoUnit.MICROS))
                : since;
    }

    /** Of a run or a flush. */
    public Optional<Receipt> receipt(String id) {
        return Stream.concat(receipts().stream(), Stream.ofNullable(following).map(Following::lastFlush))
                .filter(receipt -> receipt.runId.equals(id))
                .findFirst();
    }

    public @Nullable FeedPosition position() {
        return following == null ? null : following.position;
    }

    public @Nullable Tombstones tombstones() {
        return lastRun == null ? null : lastRun.tombstones;
    }

    /** With those of the scan before, unless the follower has passed its end. */
    public Tombstones withTombstones(Tombstones added) {
        Tombstones earlier = tombstones();
        FeedPosition position = position();
        return earlier != null && position != null && earlier.until.isAfter(position.time())
                ? new Tombstones(earlier.from, added.until)
                : added;
    }

    /** No row that Tidemark has published was read later. */
    public Instant readUntil() {
        return Comparators.max(
                lastRun == null ? Instant.EPOCH : lastRun.readUntil,
                following == null ? Instant.EPOCH : following.readUntil);
    }

    public List<Receipt> receipts() {
        return lastRun == null
                ? List.of()
                : lastRun.receipts.stream().limit(RECEIPTS_KEPT).toList();
    }

    /** The time, or just after the last run's reads if a clock was set back: what is read later must rank as newer. */
    public Instant afterLastRead(Instant time) {
        return lastRun == null || time.isAfter(lastRun.readUntil) ? time : lastRun.readUntil.plus(1, ChronoUnit.MICROS);
    }
}
