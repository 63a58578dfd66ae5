package dev.tidemark.internal.export.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.math.LongMath;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Remedy;
import dev.tidemark.api.RunOptions;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.spi.source.Inquiry;
import dev.tidemark.internal.spi.source.Position;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.Lineage;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.state.Coverage;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Works out the part of the cursor's range that an operation reads, and the watermark that it leaves. */
final class CursorRange {
    private final ManagedTable table;
    private final Source source;
    private final Baseline baseline;
    private final Cursor cursor;
    private final Lineage lineage;
    private final Events events;
    private final long lookback;

    CursorRange(ManagedTable table, Source source, Baseline baseline, Cursor cursor, Lineage lineage, Events events) {
        this.table = table;
        this.source = source;
        this.baseline = baseline;
        this.cursor = cursor;
        this.lineage = lineage;
        this.events = events;
        this.lookback = CursorChoice.lookback(requireNonNull(table.export().cursor()), cursor);
    }

    /** For a verification, a repair or a count, none of which moves the watermark. */
    Start forComparison(Inquiry.Reach reach) {
        Coverage coverage = lineage.coverage();
        // Old rows that have a key can be held against a whole scan, though they cannot be counted by id.
        boolean beyondOrigin = reach == Inquiry.Reach.WHOLE && lineage.adoption() != null && lineage.floor() == null;
        Long origin = beyondOrigin ? null : coverage.origin();
        return start(reach, whole(origin), lineage.watermark(), null, origin, lineage.watermark(), coverage);
    }

    /** The source is asked before any document is read, so that whatever is written during the run lies in the next one. */
    Start forRun(Inquiry.Reach wanted, RunOptions options) {
        Long since = options.since()
                .map(text -> reachable(CursorChoice.position(Remedy.SINCE, text, cursor)))
                .or(() -> statedStart(options))
                .orElse(null);
        Long until = options.until()
                .map(text -> CursorChoice.position(Remedy.UNTIL, text, cursor))
                .orElse(null);
        Coverage coverage = coverage(since, until);
        Long stored = lineage.watermark();
        if (until != null) {
            return backfill(since, until, coverage);
        }

        OptionalLong greatest = source.greatest(cursor, baseline.cap(cursor));
        Long watermark = stored;
        Inquiry.Reach reach = wanted;
        if (stored != null && baseline.filledBy() != null && greatest.orElse(baseline.cap(cursor)) < stored) {
            watermark = greatest.isPresent() ? (Long) greatest.getAsLong() : null;
            if (stored > baseline.cap(cursor)) {
                // Nothing tells when the clock was wrong, and so nothing tells what the runs since then have skipped.
                events.warn(PlanCode.WATERMARK_PULLED_BACK.warning("The watermark " + cursor.watermark(stored)
                        + " lies ahead of the clock, so it is pulled back and the whole source is compared once."));
                reach = Inquiry.Reach.WHOLE;
            }
        }
        Long next = greatest.isEmpty()
                ? watermark
                : (Long) Math.max(greatest.getAsLong(), requireNonNullElse(watermark, Long.MIN_VALUE));

        Scan scan;
        if (reach == Inquiry.Reach.WHOLE || (watermark == null && (since == null || baseline.filledBy() != null))) {
            scan = whole(coverage.origin());
        } else {
            scan = Scan.startingAt(
                    cursor,
                    Math.min(
                            watermark == null ? Long.MAX_VALUE : behind(watermark),
                            requireNonNullElse(since, Long.MAX_VALUE)));
        }
        return start(reach, scan, watermark, since, coverage.origin(), next, coverage);
    }

    /** The export's own start counts for a new table, and once more whenever it is moved back. */
    private Optional<Long> statedStart(RunOptions options) {
        Long origin = lineage.coverage().origin();
        return Optional.ofNullable(requireNonNull(table.export().cursor()).start())
                .map(text -> CursorChoice.start(text, cursor))
                .filter(start -> !baseline.hasRows()
                        || (origin != null
                                && start < origin
                                && lineage.adoption() == null
                                && options.until().isEmpty()));
    }

    /** It leaves the watermark alone if there is one, since the range need not join it. */
    private Start backfill(@Nullable Long since, long until, Coverage coverage) {
        Long watermark = lineage.watermark();
        if (since != null && since >= until) {
            throw CommonCode.INVALID_OPTION
                    .needsFix(
                            "The end " + cursor.watermark(until) + " is not after the start " + cursor.watermark(since)
                                    + ".",
                            "Give a later end.")
                    .offering(Remedy.UNTIL);
        }
        Long next = watermark;
        if (!baseline.hasRows()) {
            next = source.greatest(cursor, Math.min(baseline.cap(cursor), until - 1)).stream()
                    .boxed()
                    .findFirst()
                    .orElse(null);
        }
        Scan scan = new Scan(
                cursor, since != null ? since : coverage.origin(), until, false, false, null, null, Position.NONE);
        return start(Inquiry.Reach.WHOLE, scan, watermark, since, coverage.origin(), next, coverage);
    }

    /** A table begins at the start of its first run, and grows backwards by each backfill that joins it. */
    private Coverage coverage(@Nullable Long since, @Nullable Long until) {
        Coverage known = lineage.coverage();
        Long origin = known.origin();
        boolean extendsBack = since != null
                && origin != null
                && since < origin
                && (until == null || until >= origin)
                && lineage.adoption() == null;
        return !baseline.hasRows() || extendsBack ? new Coverage(since, known.provenance()) : known;
    }

    private Start start(
            Inquiry.Reach reach,
            Scan scan,
            @Nullable Long watermark,
            @Nullable Long since,
            @Nullable Long origin,
            @Nullable Long next,
            Coverage coverage) {
        // Rows without a cursor cannot be counted from an origin on.
        boolean byCursor = origin != null && !table.layout().storesCursor();
        return new Start(reach, scan, watermark, lookback, since, origin, next, coverage, byCursor);
    }

    private Scan whole(@Nullable Long origin) {
        return new Scan(cursor, origin, null, true, baseline.hasRows(), null, null, Position.NONE);
    }

    private long behind(long watermark) {
        long least = cursor.kind().isTime() ? Times.LEAST_MICROS : Long.MIN_VALUE;
        Long floor = lineage.floor();
        return Math.max(floor == null ? least : floor + 1, LongMath.saturatedSubtract(watermark, lookback));
    }

    private long reachable(long since) {
        Long floor = lineage.floor();
        if (floor == null || since > floor) {
            return since;
        }
        events.warn(PlanCode.ADOPTED_WITHOUT_KEY.warning("A run cannot reach back to the adopted watermark "
                + cursor.watermark(floor) + ", so it starts just after it."));
        return floor + 1;
    }
}
