package dev.tidemark.workbench.schedules;

import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.service.Scheduler;
import dev.tidemark.internal.service.Scheduler.Outcome;
import dev.tidemark.internal.service.Task;
import dev.tidemark.internal.support.Backoff;
import dev.tidemark.internal.support.Retries;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.history.RunRecord;
import dev.tidemark.workbench.members.Members;
import dev.tidemark.workbench.operations.Operations;
import dev.tidemark.workbench.status.LoggedWork;
import dev.tidemark.workbench.status.Statuses;
import dev.tidemark.workbench.text.Faults;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out what the scheduler starts, and tells the listener how it went. Each method is called on many threads. */
record Errands(
        Operations operations,
        Members members,
        Statuses statuses,
        Backoff backoff,
        Schedules.Listener listener,
        BiFunction<ExportRef, RunRecord.Kind, Schedules.Watcher> watchers) {
    private static final Logger LOG = LoggerFactory.getLogger(Errands.class);

    /** Between two looks at whether the follower that took over is still at work. */
    private static final Duration STANDBY = Duration.ofSeconds(30);

    Outcome perform(Scheduler.Order order) {
        Task task = order.task();
        ExportRef ref = new ExportRef(task.file(), task.member());
        if (task.kind() == Task.Kind.REFRESH) {
            return refresh(ref);
        }
        RunRecord.Kind kind = ScheduleHistory.kind(task);
        if (order.isNew() && isDoneElsewhere(task, ref, kind)) {
            return Outcome.SUCCEEDED;
        } else if (order.isNew() && task.kind() == Task.Kind.REPAIR) {
            statuses.noteRepair(ref);
        }
        Schedules.Watcher watcher = watchers.apply(ref, kind);
        if (task.kind() == Task.Kind.RUN) {
            RunOptions options = RunOptions.DEFAULT.withScheduled(true).withMissedSince(order.missedSince());
            return outcome(ended(ref, watcher, () -> operations.run(ref, options, watcher))
                    .failure());
        }
        try {
            watcher.ended(operations.repair(ref, false, watcher));
            return Outcome.SUCCEEDED;
        } catch (RuntimeException | Error e) {
            RunSummary failed = failed(ref, e);
            watcher.ended(failed);
            return outcome(failed.failure());
        }
    }

    Outcome refresh(ExportRef file) {
        try {
            members.refresh(file).news().forEach(news -> listener.warn(file, news));
            return Outcome.SUCCEEDED;
        } catch (RuntimeException | Error e) {
            RunSummary failed = failed(file, e);
            watchers.apply(file, RunRecord.Kind.RUN).ended(failed);
            return outcome(failed.failure());
        }
    }

    /** A follower that another has replaced stands by until that one falls silent. Else the two would take turns for ever. */
    Outcome follow(ExportRef ref) {
        RunSummary.Failure failure = attemptToFollow(ref);
        if (failure != null && failure.kind() == TidemarkException.Kind.SUPERSEDED) {
            do {
                Retries.pause(backoff.scaled(STANDBY));
            } while (statuses.read(List.of(ref), null, (export, status) -> {})
                            .get(0)
                            .lag()
                    != null);
        }
        return outcome(failure);
    }

    /** @param dropped hears of an export that cannot be followed, or that another follower has taken over */
    Outcome followOrDrop(ExportRef ref, Consumer<ExportRef> dropped) {
        RunSummary.Failure failure = attemptToFollow(ref);
        if (failure == null || failure.kind() == TidemarkException.Kind.STOPPED || LoggedWork.concernsTable(failure)) {
            return outcome(failure);
        }
        dropped.accept(ref);
        return Outcome.STOPPED;
    }

    private RunSummary.@Nullable Failure attemptToFollow(ExportRef ref) {
        Schedules.Watcher watcher = watchers.apply(ref, RunRecord.Kind.FOLLOW);
        return ended(ref, watcher, () -> operations.follow(ref, watcher)).failure();
    }

    /** So that a job which starts with an empty home keeps each member's times, and does not run them all. */
    private boolean isDoneElsewhere(Task task, ExportRef ref, RunRecord.Kind kind) {
        Instant now = Instant.now();
        return statuses.lastAttempt(ref, kind.past(), task.written())
                .filter(last -> !last.isAfter(now) && task.after(last).isAfter(now))
                .isPresent();
    }

    private static RunSummary ended(ExportRef ref, Schedules.Watcher watcher, Supplier<RunSummary> work) {
        RunSummary summary;
        try {
            summary = work.get();
        } catch (RuntimeException | Error e) {
            summary = failed(ref, e);
        }
        watcher.ended(summary);
        return summary;
    }

    private static RunSummary failed(ExportRef ref, Throwable cause) {
        LOG.debug("The scheduled work failed", cause);
        return Operations.failed(ref.name(), Faults.unexpected(cause));
    }

    private static Outcome outcome(RunSummary.@Nullable Failure failure) {
        return failure == null
                ? Outcome.SUCCEEDED
                : switch (failure.kind()) {
                    case NEEDS_FIX -> Outcome.FAILED;
                    case STOPPED -> Outcome.STOPPED;
                    case PASSING, UNAVAILABLE, SUPERSEDED -> Outcome.RETRYABLE;
                };
    }
}
