package dev.tidemark.internal.service;

import com.google.common.collect.Comparators;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.support.Workers;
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
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Starts what is due, longest waiting first, and never two things of one export. For use by one thread. */
public final class Scheduler implements AutoCloseable {
    private static final int SLOTS = 2;

    /** After this a run goes on without a slot, so that first loads and hung servers hold up nothing else. */
    private static final Duration SLOT_KEPT = Duration.ofMinutes(5);

    /** A run needs up to a quarter of the heap. */
    private static final int MOST_AT_ONCE = 4;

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

    public interface Work {
        Tasks list();

        @Nullable
        Instant lastSuccess(Task task);

        /** Whether someone else is at work on the export. The task then stays owed. */
        boolean isBusy(Task task);

        /**
         * Called on a thread of its own, which is interrupted to stop it.
         *
         * @param missedSince the task's times after this are those that the work stands for
         */
        Outcome perform(Task task, Instant missedSince);

        /** Called for as long as the failure lasts. */
        void report(TidemarkException failure);
    }

    private record Due(Task task, Instant time) {}

    private record Running(Instant started, Workers thread, Future<?> work) {}

    private record Ended(Task task, Instant started, Outcome outcome) {}

    private final ScheduleLedger ledger;
    private final Agenda agenda;
    private final Work work;
    private final InstantSource clock;
    private final Map<Path, Running> running = new HashMap<>();
    private final Set<Path> begun = new HashSet<>();
    private final BlockingQueue<Ended> ended = new LinkedBlockingQueue<>();

    public Scheduler(ScheduleLedger ledger, Work work, InstantSource clock) {
        this.ledger = ledger;
        this.agenda = new Agenda(ledger);
        this.work = work;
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
                due -> !due.time().isAfter(asked) && taken.add(due.task().key());
        for (startDue(admitted); !running.isEmpty(); startDue(admitted)) {
            await(LONGEST_SLEEP);
        }
    }

    /** Stops what is running, which stays owed. */
    @Override
    public void close() {
        running.values().forEach(run -> run.work().cancel(true));
        running.values().forEach(run -> run.thread().close());
        List.copyOf(ended).forEach(this::record);
    }

    /** @return how long nothing more can be started, unless something ends */
    Duration startDue() {
        return startDue(due -> true);
    }

    /** Returns early if something ends. */
    void await(Duration longest) {
        try {
            for (Ended end = ended.poll(longest.toMillis(), TimeUnit.MILLISECONDS); end != null; end = ended.poll()) {
                record(end);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw TidemarkException.stopped();
        }
    }

    Set<Path> running() {
        return Set.copyOf(running.keySet());
    }

    private Duration startDue(Predicate<Due> admitted) {
        Instant now = clock.instant();
        Duration sleep = LONGEST_SLEEP;
        for (Due due : agenda(now)) {
            if (due.time().isAfter(now)) {
                sleep = Comparators.min(sleep, Duration.between(now, due.time()).plusMillis(1));
            } else if (!running.containsKey(due.task().file())
                    && hasFreeSlot(now)
                    && !work.isBusy(due.task())
                    && admitted.test(due)) {
                start(due.task(), now);
            }
        }
        save();
        return sleep;
    }

    private List<Due> agenda(Instant now) {
        List<Due> all = new ArrayList<>();
        try {
            Tasks tasks = work.list();
            Set<String> keys = tasks.all().stream().map(Task::key).collect(Collectors.toSet());
            ledger.retain(key -> keys.contains(key)
                    || tasks.unreadable().stream().anyMatch(file -> key.startsWith(Task.prefix(file))));
            for (Task task : tasks.all()) {
                if (!running.containsKey(task.file())) {
                    Instant due = agenda.due(task, null, now);
                    all.add(new Due(task, due.isAfter(now) ? due : agenda.due(task, work.lastSuccess(task), now)));
                }
            }
        } catch (TidemarkException e) {
            work.report(e);
        }
        // A repair needs a table, so at first it lets the run go ahead. Always doing so could starve it.
        all.sort(Comparator.comparing((Due due) ->
                        due.task().repair() && !begun.contains(due.task().file()))
                .thenComparing(Due::time));
        return all;
    }

    private boolean hasFreeSlot(Instant now) {
        long taken = running.values().stream()
                .filter(run -> Duration.between(run.started(), now).abs().compareTo(SLOT_KEPT) < 0)
                .count();
        return taken < SLOTS && running.size() < MOST_AT_ONCE;
    }

    private void start(Task task, Instant now) {
        begun.add(task.file());
        Instant missedSince = agenda.keptUntil(task, now);
        Workers thread = new Workers("schedule", 1);
        running.put(task.file(), new Running(now, thread, thread.submit(() -> {
            Outcome outcome = Outcome.RETRYABLE;
            try {
                outcome = work.perform(task, missedSince);
                return outcome;
            } finally {
                ended.add(new Ended(task, now, outcome));
            }
        })));
    }

    private void record(Ended end) {
        Running run = running.remove(end.task().file());
        if (run != null) {
            run.thread().close();
        }
        if (end.outcome() != Outcome.STOPPED) {
            agenda.ended(end.task(), end.started(), end.outcome(), clock.instant());
            save();
        }
    }

    private void save() {
        try {
            ledger.save();
        } catch (TidemarkException e) {
            work.report(e);
        }
    }
}
