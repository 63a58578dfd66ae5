package dev.tidemark.internal.service;

import com.google.common.collect.Comparators;
import dev.tidemark.api.TidemarkException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Starts what is due, longest waiting first, and never two things of one export. The members of a file that are due start
 * together, after one refresh of the file. For use by one thread.
 */
public final class Scheduler implements AutoCloseable {
    /** Work that has taken this long, such as a first load, no longer keeps its pass from ending. */
    private static final Duration LONGEST_PASS = Duration.ofMinutes(5);

    /** Timers stand still while a laptop sleeps, and know nothing of a changed clock or file. */
    private static final Duration LONGEST_SLEEP = Duration.ofSeconds(10);

    public enum Outcome {
        SUCCEEDED,
        /** Only a person can fix it, so it waits for the next time. */
        FAILED,
        /** It failed in a way that can end by itself. */
        RETRYABLE,
        /** Still owed. */
        STOPPED
    }

    /** @param unreadable files that may well have a schedule */
    public record Tasks(List<Task> all, Set<Path> unreadable) {}

    /**
     * @param missedSince the task's times after this are those that the work stands for
     * @param isNew whether this scheduler knows nothing of earlier work for the task, which others may have done
     */
    public record Order(Task task, Instant missedSince, boolean isNew) {}

    public interface Work {
        Tasks list();

        @Nullable
        Instant lastSuccess(Task task);

        /** Whether someone else is at work on the export. The task then stays owed. */
        boolean isBusy(Task task);

        /** Called on a thread of the executor, which is interrupted to stop it. */
        Outcome perform(Order order);

        /** Called at each look while nothing is running, or only work that began long ago. */
        void passEnded();

        /** Called for as long as the failure lasts. */
        void report(TidemarkException failure);
    }

    private record Due(Task task, Instant time) {}

    private record Refresh(Instant started, Instant ended, Outcome outcome) {}

    private final ScheduleLedger ledger;
    private final Agenda agenda;
    private final Work work;
    private final InstantSource clock;
    private final RunningTasks running;
    private final Set<String> begun = new HashSet<>();
    private final Map<Path, Refresh> refreshes = new HashMap<>();

    public Scheduler(ScheduleLedger ledger, Work work, Executor executor, InstantSource clock) {
        this.ledger = ledger;
        this.agenda = new Agenda(ledger);
        this.work = work;
        this.running = new RunningTasks(executor);
        this.clock = clock;
    }

    /** Until the thread is interrupted, or it is no longer wanted. */
    public void serve(BooleanSupplier wanted) {
        while (wanted.getAsBoolean()) {
            await(startDue());
        }
    }

    /** Does what is due now, and returns when that has ended. */
    public void once() {
        Instant asked = clock.instant();
        Set<String> taken = new HashSet<>();
        Predicate<Due> admitted =
                due -> !due.time().isAfter(asked) && !taken.contains(due.task().key());
        Consumer<Task> take = task -> taken.add(task.key());
        for (startDue(admitted, take); !running.exports().isEmpty(); startDue(admitted, take)) {
            await(LONGEST_SLEEP);
        }
    }

    /** Stops what is running, which stays owed. */
    @Override
    public void close() {
        running.close();
        record(running.takeEnded());
    }

    /** @return how long nothing more can be started, unless something ends */
    Duration startDue() {
        return startDue(due -> true, task -> {});
    }

    /** Returns early if something ends. */
    void await(Duration longest) {
        record(running.await(longest));
    }

    Set<String> running() {
        return Set.copyOf(running.exports());
    }

    private Duration startDue(Predicate<Due> admitted, Consumer<Task> started) {
        Instant now = clock.instant();
        Duration sleep = LONGEST_SLEEP;
        List<Due> all = agenda(now);
        Set<Path> toRefresh = new HashSet<>();
        for (Due listed : all) {
            Task task = listed.task();
            if (listed.time().isAfter(now)) {
                sleep = Comparators.min(
                        sleep, Duration.between(now, listed.time()).plusMillis(1));
            } else if (!running.exports().contains(task.export()) && admitted.test(listed)) {
                if (task.kind() == Task.Kind.REFRESH || !isRefreshedFor(listed, now)) {
                    toRefresh.add(task.file());
                } else if (isStillOwed(task, now) && !work.isBusy(task)) {
                    started.accept(task);
                    start(task, now);
                }
            }
        }
        all.stream()
                .map(Due::task)
                .filter(task -> task.kind() == Task.Kind.REFRESH && toRefresh.contains(task.file()))
                .forEach(started.andThen(task -> start(task, now)));
        save();
        if (!running.anyStartedAfter(now.minus(LONGEST_PASS))) {
            work.passEnded();
        }
        return sleep;
    }

    private List<Due> agenda(Instant now) {
        List<Due> all = new ArrayList<>();
        try {
            Tasks tasks = work.list();
            Set<String> keys = tasks.all().stream().map(Task::key).collect(Collectors.toSet());
            ledger.retain(key -> keys.contains(key)
                    || tasks.unreadable().stream().anyMatch(file -> key.startsWith(Task.prefix(file))));
            tasks.all().stream()
                    .filter(task -> !running.exports().contains(task.export()))
                    .forEach(task -> all.add(new Due(task, agenda.due(task, null, now))));
        } catch (TidemarkException e) {
            work.report(e);
        }
        // A repair needs a table, so at first it lets the run go ahead. Always doing so could starve it.
        all.sort(Comparator.comparing((Due due) -> due.task().kind() == Task.Kind.REPAIR
                        && !begun.contains(due.task().export()))
                .thenComparing(Due::time));
        return all;
    }

    /** Whether the members were looked for after this one fell due. True for a single export. */
    private boolean isRefreshedFor(Due due, Instant now) {
        Refresh last = refreshes.get(due.task().file());
        return due.task().member() == null
                || (last != null && !last.started.isBefore(due.time()) && !last.started.isAfter(now));
    }

    /** A refresh that fails may have met a mistyped mask, so the members that it was for fail with it. */
    private boolean isStillOwed(Task task, Instant now) {
        Refresh last = task.member() == null ? null : refreshes.get(task.file());
        if (last != null && last.outcome != Outcome.SUCCEEDED) {
            agenda.ended(task, last.started, last.outcome, last.ended);
            return false;
        }
        return !agenda.due(task, work.lastSuccess(task), now).isAfter(now);
    }

    private void start(Task task, Instant now) {
        begun.add(task.export());
        Order order = new Order(task, agenda.keptUntil(task, now), agenda.isNew(task));
        running.start(task, now, () -> work.perform(order));
    }

    private void record(List<RunningTasks.Ended> ends) {
        Instant now = clock.instant();
        for (RunningTasks.Ended end : ends) {
            if (end.outcome() != Outcome.STOPPED) {
                agenda.ended(end.task(), end.started(), end.outcome(), now);
                if (end.task().kind() == Task.Kind.REFRESH) {
                    refreshes.put(end.task().file(), new Refresh(end.started(), now, end.outcome()));
                }
            }
        }
        save();
    }

    private void save() {
        try {
            ledger.save();
        } catch (TidemarkException e) {
            work.report(e);
        }
    }
}
