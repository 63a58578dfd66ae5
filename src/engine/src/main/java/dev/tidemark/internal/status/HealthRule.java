package dev.tidemark.internal.status;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import dev.tidemark.api.Health;
import dev.tidemark.api.PastRun;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TableStatus;
import dev.tidemark.internal.settings.Cadence;
import dev.tidemark.internal.settings.Schedule;
import dev.tidemark.internal.settings.Unattended;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Tells a table's health from its logbook.
 *
 * @param maxAge null to go by the schedule
 */
public record HealthRule(
        String export, Unattended settings, @Nullable Duration maxAge) {
    /** A scheduled run may be late by one interval, but by no less and no more than these. */
    private static final Duration LEAST_GRACE = Duration.ofMinutes(1);

    private static final Duration MOST_GRACE = Duration.ofHours(1);

    /** For a table that is to be followed, and has only been run. */
    private static final Duration UNFOLLOWED = Duration.ofMinutes(5);

    public TableStatus apply(Logbook book, Instant now) {
        Standing standing = book.standing();
        Standing.Beat beat = standing.beat();
        Instant staleAt = standing.lastCheck() == null ? null : staleAt(book, standing.lastCheck());
        boolean followed = beat != null
                && now.isBefore(beat.at().plus(beat.within()))
                && book.attempts().failing().isEmpty();
        Finding finding = find(book, staleAt, now);
        return new TableStatus(
                export,
                finding.health,
                finding.reason,
                now,
                standing.lastCheck(),
                standing.lastChange(),
                standing.verdict(),
                followed ? requireNonNull(beat).lag() : null,
                staleAt,
                settings.paused(),
                book.attempts().lastFailure(),
                book.attempts().runs(),
                settings.paused() ? null : book.usage().monthly(settings.schedule(), followed));
    }

    private record Finding(Health health, @Nullable String reason) {}

    private Finding find(Logbook book, @Nullable Instant staleAt, Instant now) {
        Optional<TableStatus.PastFailure> failing = book.attempts().failing();
        Standing standing = book.standing();
        if (failing.isPresent()) {
            return new Finding(Health.FAILED, failing.get().failure().problem());
        } else if (standing.differs()) {
            return new Finding(
                    Health.DIFFERS,
                    requireNonNullElse(
                            requireNonNull(standing.verdict()).reason(), "The table differs from the source."));
        } else if (standing.lastCheck() == null) {
            return new Finding(Health.NEVER, "No run has succeeded yet.");
        } else if (staleAt == null || now.isBefore(staleAt)) {
            return new Finding(Health.OK, null);
        }
        String since = standing.lastCheck().truncatedTo(ChronoUnit.SECONDS) + ".";
        return new Finding(
                Health.STALE,
                (lastBeat(standing) == null
                                ? "No run has checked the table since "
                                : "Its follower has not been up to date since ")
                        + since);
    }

    private @Nullable Instant staleAt(Logbook book, Instant lastCheck) {
        Standing.Beat beat = lastBeat(book.standing());
        if (maxAge != null) {
            // A quiet follower is not stale merely because its next word is not due yet.
            return lastCheck.plus(beat == null ? maxAge : Comparators.max(maxAge, beat.within()));
        } else if (settings.paused()) {
            return null;
        }
        Schedule schedule = settings.schedule();
        Cadence cadence = schedule == null ? null : schedule.run();
        if (cadence == null && beat != null) {
            // Not by its lag, which is as long as its flush asks for.
            return beat.at().plus(beat.within().multipliedBy(2));
        } else if (schedule == null) {
            return null;
        } else if (schedule.follow()) {
            return lastCheck.plus(UNFOLLOWED);
        }
        cadence = cadence != null ? cadence : requireNonNull(schedule.repair());
        Instant due = cadence.next(lastCheck, schedule.zoneHere());
        Duration interval = Duration.between(due, cadence.next(due, schedule.zoneHere()));
        return due.plus(Comparators.max(LEAST_GRACE, Comparators.min(interval, MOST_GRACE)))
                .plus(usualLength(book.attempts()).multipliedBy(2));
    }

    /** Null if a run has checked the table since, and long after the follower's last word. */
    private static Standing.@Nullable Beat lastBeat(Standing standing) {
        Standing.Beat beat = standing.beat();
        return beat == null
                        || requireNonNull(standing.lastCheck())
                                .isAfter(beat.at().plus(beat.within()))
                ? null
                : beat;
    }

    /** The lower median, which a first load does not move. */
    private static Duration usualLength(Attempts attempts) {
        List<Duration> lengths = attempts.runs().stream()
                .filter(run -> run.kind() == PastRun.Kind.RUN && run.status() == RunSummary.Status.SUCCEEDED)
                .map(PastRun::elapsed)
                .sorted()
                .toList();
        return lengths.isEmpty() ? Duration.ZERO : lengths.get((lengths.size() - 1) / 2);
    }
}
