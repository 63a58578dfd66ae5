package dev.tidemark.workbench.schedules;

import com.google.common.base.Suppliers;
import dev.tidemark.internal.exportfile.ScheduleReader;
import dev.tidemark.internal.service.Agenda;
import dev.tidemark.internal.service.Task;
import dev.tidemark.internal.settings.Cadence;
import dev.tidemark.internal.settings.Schedule;
import dev.tidemark.workbench.history.History;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out a schedule's status from the scheduler's ledger and the history. It saves nothing. */
record StatusReader(Agenda agenda, History history, Instant now) {
    /** @param elsewhere when another machine last made a run */
    ScheduleStatus status(Duty duty, @Nullable Instant elsewhere) {
        Supplier<ScheduleHistory> past = Suppliers.memoize(() -> new ScheduleHistory(history, duty.ref()));
        Schedule schedule = duty.schedule();
        Map<Boolean, Instant> next = new HashMap<>();
        List<Instant> missed = new ArrayList<>();
        boolean due = false;
        for (Task task : duty.tasks()) {
            boolean repair = task.kind() == Task.Kind.REPAIR;
            if (task.kind() == Task.Kind.REFRESH) {
                next.put(false, agenda.after(task, now));
                continue;
            }
            Instant last = repair ? null : elsewhere;
            Instant time = agenda.due(task, last, now);
            // The history is read only for what seems owed.
            if (!time.isAfter(now)) {
                last = Stream.of(past.get().lastSuccess(task), last)
                        .filter(Objects::nonNull)
                        .max(Comparator.naturalOrder())
                        .orElse(null);
                time = agenda.due(task, last, now);
                // Where another machine makes the runs it makes the repairs too.
                if (past.get().atWork(now).isEmpty() && (!repair || elsewhere == null)) {
                    due |= !time.isAfter(now);
                    agenda.overdueSince(task, last, now).ifPresent(missed::add);
                }
            }
            next.put(repair, time.isAfter(now) ? time : agenda.after(task, now));
        }
        return new ScheduleStatus(
                duty.ref().name(),
                duty.ref(),
                schedule.follow() ? ScheduleReader.FOLLOW : text(schedule.run()),
                text(schedule.repair()),
                schedule.zoneHere(),
                duty.paused(),
                schedule.run() == null ? null : next.get(false),
                next.get(true),
                due,
                missed.stream().min(Comparator.naturalOrder()).orElse(null));
    }

    private static @Nullable String text(@Nullable Cadence cadence) {
        return cadence == null ? null : cadence.text();
    }
}
