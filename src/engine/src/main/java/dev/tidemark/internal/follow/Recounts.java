package dev.tidemark.internal.follow;

import com.google.common.collect.Comparators;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.TidemarkException.Kind;
import dev.tidemark.internal.export.Operation;
import dev.tidemark.internal.export.Session;
import dev.tidemark.internal.export.plan.Goal;
import dev.tidemark.internal.export.publish.Aftermath;
import dev.tidemark.internal.export.publish.Conclusion;
import dev.tidemark.internal.export.publish.Publisher;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.spi.source.FeedPosition;
import dev.tidemark.internal.spi.source.Reconciled.Finding;
import dev.tidemark.internal.table.state.State;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds deletes that the listener did not tell of, or could not name the key of, by the counts that a run makes. A count
 * is made while the table is as the source was at a known time, perhaps on another thread than the one that delivers.
 */
final class Recounts {
    /** The pause that each billed read earns. It holds counts to under 600,000 reads a day. */
    private static final Duration REST = Duration.ofMillis(150);

    /** Rest is saved up to this much, so that a few small counts in a row need not wait. */
    private static final Duration SAVED_REST = Duration.ofMinutes(5);

    private final Session session;
    private final Flusher flusher;
    private final Repairs repairs;
    private final Meter meter;
    private Instant restedAt = Instant.MIN;
    private int failures;

    /** At the start, a run may have published a document that came and went while nobody listened. */
    private boolean due;

    private @Nullable FeedPosition gap;
    private boolean unheard = true;

    /** How many batches have called for a count, so that one which comes during a count is not taken as dealt with. */
    private long calls;

    Recounts(Session session, Flusher flusher, Repairs repairs, Meter meter) {
        this.session = session;
        this.flusher = flusher;
        this.repairs = repairs;
        this.meter = meter;
        due = session.export().deletes() != Export.Deletes.IGNORE;
    }

    /** Called before the batch is delivered, so that the saved position stays before what has to be counted. */
    synchronized void notice(ChangeSet batch) {
        boolean unnamed = batch.hasDeletes() && !session.export().namesKeys();
        if (session.export().deletes() != Export.Deletes.IGNORE && (batch.unverified() || unnamed)) {
            due = true;
            calls++;
            unheard |= batch.unverified();
            gap = gap == null ? batch.since() : gap;
        }
    }

    synchronized Optional<FeedPosition> gap() {
        return Optional.ofNullable(gap);
    }

    /**
     * The count that is due, unless a repair is under way, which a publish here would make start over. One that fails for
     * a transient reason stays due, and changes are delivered meanwhile.
     *
     * @param at when it is made, the table has every change up to here that the listener told of, and no later one
     */
    synchronized Optional<Runnable> due(FeedPosition at) {
        long answered = calls;
        return isDue() ? Optional.of(() -> make(at, answered)) : Optional.empty();
    }

    private synchronized boolean isDue() {
        return due && !Instant.now().isBefore(restedAt) && repairs.gap().isEmpty();
    }

    private void make(FeedPosition at, long answered) {
        if (!isDue()) {
            return;
        }
        long billed = session.source().billedReads();
        try {
            Finding finding = flusher.filled()
                    .map(found -> count(found.state(), at.time()))
                    .orElseGet(Finding.Matches::new);
            conclude(finding, at, answered);
        } catch (TidemarkException e) {
            if (e.kind() == Kind.NEEDS_FIX || e.kind() == Kind.STOPPED) {
                throw Repairs.explained(e);
            }
            session.events()
                    .retrying(e.problem(), ++failures, RetryLoop.of(session).firstDelay());
        } finally {
            rest(session.source().billedReads() - billed);
        }
    }

    private synchronized void conclude(Finding finding, FeedPosition at, long answered) {
        if (finding instanceof Finding.Differs || (finding instanceof Finding.Unchecked && gap != null)) {
            session.events()
                    .warn(
                            FollowCode.CHANGES_MISSED.warning(
                                    "The table may hold documents that were deleted, and counts cannot tell which. A repair follows."));
            repairs.owe(gap == null || gap.time().isAfter(at.time()) ? at : gap);
        }
        due = calls > answered;
        unheard &= due;
        gap = due ? at : null;
        failures = 0;
    }

    private synchronized void rest(long reads) {
        restedAt = Comparators.max(restedAt, Instant.now().minus(SAVED_REST)).plus(REST.multipliedBy(reads));
    }

    private synchronized boolean isUnheard() {
        return unheard;
    }

    private static Optional<State.Receipt> lastFlush(State state) {
        return Optional.ofNullable(state.following()).map(State.Following::lastFlush);
    }

    private Finding count(State state, Instant at) {
        // At a time before a run's reads, the documents that only the run saw would seem gone.
        State.LastRun lastRun = state.lastRun();
        Goal goal = new Goal.Count(lastRun == null || at.isAfter(lastRun.readUntil()) ? at : null);
        try (Operation operation = Operation.plan(Repairs.quiet(session), goal, found -> Optional.empty())) {
            if (!operation.baseline().state().runId().equals(state.runId())) {
                throw Publisher.superseded(session.table().name());
            }
            try {
                Conclusion conclusion = operation.conclude(null);
                if (!lastFlush(session.table().state().read()).equals(lastFlush(state))) {
                    // Someone has folded later changes meanwhile, so the table was no longer as of that time.
                    throw Publisher.superseded(session.table().name());
                }
                long rows = conclusion.hasChanges()
                        ? repairs.inTurn(() -> operation.publish(conclusion)).published()
                        : 0;
                meter.add(conclusion.stagedDocuments(), rows);
                Repairs.report(session.events(), isUnheard() ? rows : 0);
                Aftermath.refuseMassDelete(session.table().name(), conclusion.assessment());
                return conclusion.assessment().finding();
            } finally {
                operation.clean();
            }
        }
    }
}
