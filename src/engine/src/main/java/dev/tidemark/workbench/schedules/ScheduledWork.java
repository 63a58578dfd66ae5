package dev.tidemark.workbench.schedules;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.service.Scheduler;
import dev.tidemark.internal.service.Task;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.Exports;
import dev.tidemark.workbench.history.History;
import dev.tidemark.workbench.history.RunRecord;
import dev.tidemark.workbench.notices.Pass;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The home's exports, as a scheduler sees them. */
final class ScheduledWork implements Scheduler.Work {
    private final Path folder;
    private final Duties duties;
    private final History history;
    private final Errands errands;
    private final Pass notices;
    private final Consumer<List<Duty>> eachLook;
    private final Schedules.Listener listener;

    // What the listener has heard, so that it hears nothing again at each look.
    private final Map<Path, List<Object>> schedules = new HashMap<>();
    private final Map<ExportRef, Long> awaited = new HashMap<>();
    private Set<String> reported = new HashSet<>();
    private Set<String> reportedAtLastLook = Set.of();

    /** @param eachLook hears the duties of all files */
    ScheduledWork(
            Path folder, Duties duties, History history, Errands errands, Pass notices, Consumer<List<Duty>> eachLook) {
        this.folder = folder;
        this.duties = duties;
        this.history = history;
        this.errands = errands;
        this.notices = notices;
        this.eachLook = eachLook;
        this.listener = errands.listener();
    }

    @Override
    public Scheduler.Tasks list() {
        reportedAtLastLook = reported;
        reported = new HashSet<>();
        List<Duty> all = new ArrayList<>();
        Set<Path> unreadable = new HashSet<>();
        for (Path file : Exports.files(folder)) {
            Duties.OfFile found = duties.of(file);
            all.addAll(found.duties());
            announce(file, found.duties());
            TidemarkException mistake = found.mistake();
            if (mistake != null) {
                unreadable.add(file);
                // The mistake may be why it has no schedule, as with "shedule:". No run would then ever tell of it.
                if (found.duties().isEmpty() && isNews(mistake)) {
                    listener.report(mistake);
                    errands.statuses().tellMistake(ExportRef.of(file));
                }
            }
        }
        eachLook.accept(all);
        return new Scheduler.Tasks(
                all.stream().flatMap(duty -> duty.tasks().stream()).toList(), unreadable);
    }

    @Override
    public @Nullable Instant lastSuccess(Task task) {
        return new ScheduleHistory(history, new ExportRef(task.file(), task.member())).lastSuccess(task);
    }

    @Override
    public boolean isBusy(Task task) {
        ExportRef ref = new ExportRef(task.file(), task.member());
        Optional<RunRecord> other = new ScheduleHistory(history, ref).atWork(Instant.now());
        if (other.isPresent()
                && !Long.valueOf(other.get().id())
                        .equals(awaited.put(ref, other.get().id()))) {
            listener.waiting(ref, other.get());
        }
        return other.isPresent();
    }

    @Override
    public Scheduler.Outcome perform(Scheduler.Order order) {
        return errands.perform(order);
    }

    @Override
    public void passEnded() {
        notices.flush();
    }

    @Override
    public void report(TidemarkException failure) {
        if (isNews(failure)) {
            listener.report(failure);
        }
    }

    private boolean isNews(TidemarkException failure) {
        return reported.add(failure.problem()) && !reportedAtLastLook.contains(failure.problem());
    }

    /** The file's own duty is the first. Its members are too many to be announced one by one. */
    private void announce(Path file, List<Duty> found) {
        List<Object> schedule = found.isEmpty()
                ? List.of()
                : List.of(found.get(0).schedule(), found.get(0).paused());
        if (!schedule.equals(schedules.put(file, schedule)) && !found.isEmpty()) {
            listener.found(ExportRef.of(file));
        }
    }
}
