package dev.tidemark.internal.service;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.Comparators;
import dev.tidemark.internal.service.ScheduleLedger.Mark;
import dev.tidemark.internal.settings.Cadence;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** When each task is due. However many times were missed, one run that starts after them stands for them all. */
public final class Agenda {
    /** A laptop that wakes up is often not online yet, and a daily export should not lose its day to that. */
    private static final List<Duration> RETRIES = List.of(Duration.ofMinutes(5), Duration.ofMinutes(30));

    /** A clock that goes back further than this was wrong, and what was done by it says nothing about today. */
    private static final Duration CORRECTION = Duration.ofHours(3);

    /** Longer than a wait for a free slot, or for a run on another machine to get going. */
    private static final Duration GRACE = Duration.ofMinutes(15);

    private record Question(Cadence cadence, ZoneId zone, Instant after) {}

    private final ScheduleLedger ledger;

    /** The members of a file share their times, and working out one of cron's is slow. */
    private final LoadingCache<Question, Instant> answers = CacheBuilder.newBuilder()
            .maximumSize(10_000)
            .build(CacheLoader.from(question -> requireNonNull(question).cadence.next(question.after, question.zone)));

    public Agenda(ScheduleLedger ledger) {
        this.ledger = ledger;
    }

    /**
     * In the past if it is owed.
     *
     * @param lastSuccess when the same work last started and went well, whoever asked for it
     */
    public Instant due(Task task, @Nullable Instant lastSuccess, Instant now) {
        Mark mark = ledger.find(task).orElseGet(() -> first(task, now));
        if (isFromAWrongClock(task, mark.doneUntil(), now)) {
            mark = new Mark(now);
        }
        if (lastSuccess != null && lastSuccess.isAfter(mark.doneUntil()) && !lastSuccess.isAfter(now)) {
            mark = new Mark(lastSuccess, 0, null, mark.keptUntil(), false);
        }
        ledger.put(task, mark);
        Instant regular = after(task, mark.doneUntil());
        return mark.retry() == null ? regular : Comparators.min(regular, mark.retry());
    }

    public Instant after(Task task, Instant time) {
        return answers.getUnchecked(new Question(task.cadence(), task.zone(), time));
    }

    /** Whether this scheduler has never seen the task end, as in a job that starts with an empty home. */
    boolean isNew(Task task) {
        return ledger.find(task).map(Mark::isNew).orElse(true);
    }

    /** The first time that was missed, once it is clear that nothing is about to make it up. */
    public Optional<Instant> overdueSince(Task task, @Nullable Instant lastSuccess, Instant now) {
        Instant due = due(task, lastSuccess, now);
        boolean isNew = lastSuccess == null && task.written().isAfter(due);
        return Optional.of(isNew ? task.written() : due)
                .filter(since -> since.plus(GRACE).isBefore(now));
    }

    /** An unload with a folder for each day makes up for the days after this, which one run cannot stand in for. */
    Instant keptUntil(Task task, Instant now) {
        return ledger.find(task).map(Mark::keptUntil).orElse(now);
    }

    void ended(Task task, Instant started, Scheduler.Outcome outcome, Instant now) {
        int failures = ledger.find(task)
                .filter(mark -> after(task, mark.doneUntil()).isAfter(started))
                .map(Mark::failures)
                .orElse(0);
        Instant missedSince = outcome == Scheduler.Outcome.SUCCEEDED ? null : keptUntil(task, started);
        ledger.put(
                task,
                outcome == Scheduler.Outcome.RETRYABLE && failures < RETRIES.size()
                        ? new Mark(started, failures + 1, now.plus(RETRIES.get(failures)), missedSince, false)
                        : new Mark(started, 0, null, missedSince, false));
    }

    /** A new schedule counts from when it was written. "Every hour" includes the hour that has begun. */
    private static Mark first(Task task, Instant now) {
        if (task.kind() == Task.Kind.REFRESH) {
            // Until it is done, nothing is known of the members and their times.
            return new Mark(Instant.EPOCH);
        }
        Instant written = Comparators.min(task.written(), now);
        return new Mark(
                task.kind() == Task.Kind.RUN && task.cadence() instanceof Cadence.Every every
                        ? written.minus(every.interval())
                        : written);
    }

    /** A small step back repeats nothing, and no step makes a schedule skip more than one of its times. */
    private static boolean isFromAWrongClock(Task task, Instant doneUntil, Instant now) {
        if (!doneUntil.isAfter(now)) {
            return false;
        }
        return doneUntil.isAfter(now.plus(CORRECTION)) || !doneUntil.isBefore(task.after(task.after(now)));
    }
}
