package dev.tidemark.internal.connector.firestore.tracking;

import dev.tidemark.internal.spi.source.Position;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How far the audit has come on its way round the collection. It is a part of the position.
 *
 * @param checked the start of the last finished pass, if there was one
 * @param finishedAt that pass's end, by the warehouse's clock
 * @param begun the start of the pass that is under way, if any
 * @param after the full name of the last document that this pass has checked
 * @param lookback the shortest that a run has had since {@code checked}
 */
record AuditProgress(
        @Nullable Start checked,
        @Nullable Instant finishedAt,
        @Nullable Start begun,
        @Nullable String after,
        long lookback) {
    private static final String PART = "audit";

    /** A little under a day, so that a daily schedule is not put off by a run that ended late. */
    private static final Duration REST = Duration.ofHours(23);

    /** @param floor no later write that moves the cursor sets it below this position */
    record Start(Instant asOf, long floor) {}

    static AuditProgress in(Position position, long lookback) {
        return position.get(PART, AuditProgress.class)
                .map(old -> new AuditProgress(
                        old.checked, old.finishedAt, old.begun, old.after, Math.min(old.lookback, lookback)))
                .orElse(new AuditProgress(null, null, null, null, lookback));
    }

    static AuditProgress finished(Start start, Instant now, long lookback) {
        return new AuditProgress(start, now, null, null, lookback);
    }

    AuditProgress reached(Start start, String name) {
        return new AuditProgress(checked, finishedAt, start, name, lookback);
    }

    boolean isResting(Instant now) {
        return after == null
                && finishedAt != null
                && Duration.between(finishedAt, now).abs().compareTo(REST) < 0;
    }

    @Nullable
    Instant since() {
        return checked == null ? null : checked.asOf();
    }

    Position position() {
        return Position.NONE.with(PART, this);
    }
}
