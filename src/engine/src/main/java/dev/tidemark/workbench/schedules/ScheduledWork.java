package dev.tidemark.workbench.schedules;

import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.exportfile.ExportReader;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.service.Scheduler;
import dev.tidemark.internal.service.Scheduler.Outcome;
import dev.tidemark.internal.service.Task;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.Exports;
import dev.tidemark.workbench.history.History;
import dev.tidemark.workbench.history.RunRecord;
import dev.tidemark.workbench.operations.Operations;
import dev.tidemark.workbench.text.Faults;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The home's exports, as a scheduler sees them. It reads their files anew at each look. */
final class ScheduledWork implements Scheduler.Work {
    private static final Logger LOG = LoggerFactory.getLogger(ScheduledWork.class);

    private final Home home;
    private final Map<String, String> environment;
    private final ExportReader reader;
    private final Operations operations;
    private final History history;
    private final Schedules.Listener listener;

    // What the listener has heard, so that it hears nothing again at each look.
    private final Map<Path, List<String>> schedules = new HashMap<>();
    private final Map<Path, Long> awaited = new HashMap<>();
    private Set<String> reported = new HashSet<>();
    private Set<String> reportedAtLastLook = Set.of();

    ScheduledWork(
            Home home,
            Map<String, String> environment,
            ExportReader reader,
            Operations operations,
            History history,
            Schedules.Listener listener) {
        this.home = home;
        this.environment = environment;
        this.reader = reader;
        this.operations = operations;
        this.history = history;
        this.listener = listener;
    }

    @Override
    public Scheduler.Tasks list() {
        reportedAtLastLook = reported;
        reported = new HashSet<>();
        List<Task> all = new ArrayList<>();
        Set<Path> unreadable = new HashSet<>();
        for (Path file : Exports.files(home.exports())) {
            try {
                List<Task> tasks = Task.read(file, environment);
                all.addAll(tasks);
                announce(file, tasks);
                if (tasks.isEmpty()) {
                    // A mistake may be why it has none, as with "shedule:".
                    reader.readJob(file);
                }
            } catch (TidemarkException e) {
                unreadable.add(file);
                report(e);
            }
        }
        return new Scheduler.Tasks(all, unreadable);
    }

    @Override
    public @Nullable Instant lastSuccess(Task task) {
        return new ScheduleHistory(history, ExportRef.of(task.file())).lastSuccess(task);
    }

    @Override
    public boolean isBusy(Task task) {
        Optional<RunRecord> other = new ScheduleHistory(history, ExportRef.of(task.file())).atWork(Instant.now());
        if (other.isPresent()
                && !Long.valueOf(other.get().id())
                        .equals(awaited.put(task.file(), other.get().id()))) {
            listener.waiting(ExportRef.of(task.file()), other.get());
        }
        return other.isPresent();
    }

    @Override
    public Outcome perform(Task task, Instant missedSince) {
        Schedules.Watcher watcher = listener.started(ExportRef.of(task.file()), ScheduleHistory.kind(task));
        RunSummary summary;
        try {
            if (task.repair()) {
                watcher.ended(operations.repair(ExportRef.of(task.file()), false, watcher));
                return Outcome.SUCCEEDED;
            }
            summary = operations.run(
                    ExportRef.of(task.file()),
                    RunOptions.DEFAULT.withScheduled(true).withMissedSince(missedSince),
                    watcher);
        } catch (RuntimeException | Error e) {
            LOG.debug("The scheduled work failed", e);
            summary = Operations.failed(Exports.nameOf(task.file()), Faults.unexpected(e));
        }
        watcher.ended(summary);
        return summary.failure() == null
                ? Outcome.SUCCEEDED
                : switch (summary.failure().kind()) {
                    case NEEDS_FIX -> Outcome.FAILED;
                    case STOPPED -> Outcome.STOPPED;
                    case PASSING, UNAVAILABLE, SUPERSEDED -> Outcome.RETRYABLE;
                };
    }

    @Override
    public void report(TidemarkException failure) {
        if (reported.add(failure.problem()) && !reportedAtLastLook.contains(failure.problem())) {
            listener.report(failure);
        }
    }

    private void announce(Path file, List<Task> tasks) {
        List<String> schedule =
                tasks.stream().map(task -> task.key() + task.zone()).toList();
        if (!schedule.equals(schedules.put(file, schedule)) && !tasks.isEmpty()) {
            listener.found(ExportRef.of(file));
        }
    }
}
