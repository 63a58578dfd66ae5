package dev.tidemark.internal.status;

import static dev.tidemark.internal.status.Logbook.later;

import dev.tidemark.api.Verdict;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.internal.table.state.StateTable;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is known of the table itself.
 *
 * @param unrepaired rows that a verification found missing or stale, less those published since. It compares every row,
 *     and so sees what a run's counts cannot, such as rows that were edited by hand
 * @param beat the last word of a follower
 */
public record Standing(
        @Nullable Instant lastCheck,
        @Nullable Instant lastChange,
        @Nullable Verdict verdict,
        long unrepaired,
        @Nullable Beat beat) {
    static final Standing NONE = new Standing(null, null, null, 0, null);

    /** @param within the next one comes within this time, if the follower lives */
    public record Beat(Instant at, Duration lag, Duration within) {}

    /** As the state has it, which a run of any version leaves. */
    static Standing of(StateTable.LastPublish last) {
        Verdict verdict = last.verdict();
        return new Standing(
                later(last.at(), verdict == null ? null : verdict.checkedAt()),
                last.rows() > 0 ? last.at() : null,
                verdict,
                0,
                null);
    }

    boolean differs() {
        return verdict != null && verdict.outcome() == Verdict.Outcome.DIFFERS;
    }

    Standing changed(long rows, Instant at) {
        return rows == 0 ? this : new Standing(lastCheck, at, verdict, Math.max(0, unrepaired - rows), beat);
    }

    Standing checked(Instant at, @Nullable Verdict found) {
        return new Standing(at, lastChange, found != null && yieldsTo(found) ? found : verdict, unrepaired, beat);
    }

    /** A run that could not check says nothing against a difference that is known. */
    private boolean yieldsTo(Verdict later) {
        return unrepaired == 0 && !(differs() && later.outcome() == Verdict.Outcome.UNCHECKED);
    }

    Standing followed(Beat latest) {
        return new Standing(latest.at.minus(latest.lag), lastChange, verdict, unrepaired, latest);
    }

    Standing compared(VerifySummary found, boolean repair, Instant at) {
        long rows = found.documents() - found.sharedKeys() + (repair ? 0 : found.deleted() - found.missing());
        Verdict outcome = found.consistent()
                ? new Verdict(Verdict.Outcome.MATCHES, found.documents(), rows, Map.of(), 0, at, at, null)
                : new Verdict(
                        Verdict.Outcome.DIFFERS,
                        found.documents(),
                        repair ? null : rows,
                        Map.of(),
                        0,
                        at,
                        null,
                        repair
                                ? "A repair left rows whose documents are gone, since their deletion was not allowed."
                                : String.format(
                                        Locale.ROOT,
                                        "A verification found %,d missing, %,d stale and %,d deleted. A repair puts that right.",
                                        found.missing(),
                                        found.stale(),
                                        found.deleted()));
        return new Standing(
                repair || found.consistent() ? at : lastCheck,
                lastChange,
                outcome,
                repair ? 0 : found.missing() + found.stale() - found.pending(),
                beat);
    }

    Standing including(Standing other) {
        Standing judged = other.verdict != null
                        && (verdict == null || other.verdict.checkedAt().isAfter(verdict.checkedAt()))
                        && yieldsTo(other.verdict)
                ? other
                : this;
        return new Standing(
                later(lastCheck, other.lastCheck),
                later(lastChange, other.lastChange),
                judged.verdict,
                judged.unrepaired,
                beat == null || (other.beat != null && other.beat.at.isAfter(beat.at)) ? other.beat : beat);
    }

    /** The table has been dropped. */
    Standing withoutTable(Instant at) {
        Long documents = verdict == null ? null : verdict.documents();
        return new Standing(
                lastCheck,
                lastChange,
                new Verdict(Verdict.Outcome.DIFFERS, documents, 0L, Map.of(), 0, at, null, "The table is gone."),
                0,
                beat);
    }
}
