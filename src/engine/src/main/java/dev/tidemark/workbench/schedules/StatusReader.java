package dev.tidemark.workbench.schedules;

import dev.tidemark.internal.service.Agenda;
import dev.tidemark.internal.service.ScheduleLedger;
import dev.tidemark.internal.service.Task;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.history.History;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out a schedule's status from the scheduler's ledger and the history. It saves nothing. */
record StatusReader(ScheduleLedger ledger, History history, Instant now) {
    /** @param elsewhere when another machine last made a run */
    ScheduleStatus status(ExportRef ref, List<Task> tasks, @Nullable Instant elsewhere) {
        Agenda agenda = new Agenda(ledger);
        ScheduleHistory past = new ScheduleHistory(history, ref);
        Map<Boolean, Task> byKind = new HashMap<>();
        Map<Boolean, Instant> next = new HashMap<>();
        List<Instant> missed = new ArrayList<>();
        boolean due = false;
        for (Task task : tasks) {
            Instant last = Stream.of(past.lastSuccess(task), task.repair() ? null : elsewhere)
                    .filter(Objects::nonNull)
                    .max(Comparator.naturalOrder())
                    .orElse(null);
            Instant time = agenda.due(task, last, now);
            byKind.put(task.repair(), task);
            next.put(task.repair(), time.isAfter(now) ? time : task.after(now));
            // Where another machine makes the runs it makes the repairs too, which the destination does not tell of.
            if (past.atWork(now).isEmpty() && (!task.repair() || elsewhere == null)) {
                due |= !time.isAfter(now);
                agenda.overdueSince(task, last, now).ifPresent(missed::add);
            }
        }
        return new ScheduleStatus(
                ref.name(),
                ref,
                cadence(byKind.get(false)),
                cadence(byKind.get(true)),
                tasks.get(0).zone(),
                next.get(false),
                next.get(true),
                due,
                missed.stream().min(Comparator.naturalOrder()).orElse(null));
    }

    private static @Nullable String cadence(@Nullable Task task) {
        return task == null ? null : task.cadence().text();
    }
}
