package dev.tidemark.workbench.schedules;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.service.Task;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.history.History;
import dev.tidemark.workbench.history.RunRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What an export's latest runs mean for its schedule. */
final class ScheduleHistory {
    /** Older ones matter little: the scheduler keeps its own account of what it has done. */
    private static final int LOOKED_AT = 20;

    /** A run reports each second. One whose end a full disk kept out of the history must not be waited for for ever. */
    private static final Duration SILENCE = Duration.ofMinutes(5);

    private final List<RunRecord> records;

    ScheduleHistory(History history, ExportRef ref) {
        records = read(history, ref);
    }

    @Nullable
    Instant lastSuccess(Task task) {
        return records.stream()
                .filter(record -> record.kind() == kind(task) && record.state() == RunRecord.State.SUCCEEDED)
                // A run for another day, or one that stops short of the present, does not do what the schedule asks.
                .filter(record ->
                        record.options().date() == null && record.options().until() == null)
                .map(RunRecord::started)
                .findFirst()
                .orElse(null);
    }

    /** Verifications and followers are in nobody's way, and a followed table still needs its repairs. */
    Optional<RunRecord> atWork(Instant now) {
        return records.stream()
                .filter(record -> record.state() == RunRecord.State.RUNNING)
                .filter(record -> Duration.between(record.updated(), now).abs().compareTo(SILENCE) < 0)
                .filter(record -> record.kind() == RunRecord.Kind.RUN || record.kind() == RunRecord.Kind.REPAIR)
                .findFirst();
    }

    static RunRecord.Kind kind(Task task) {
        return task.kind() == Task.Kind.REPAIR ? RunRecord.Kind.REPAIR : RunRecord.Kind.RUN;
    }

    /** A damaged history must not end the schedules. Each run warns of it, and the export's lock still holds. */
    private static List<RunRecord> read(History history, ExportRef ref) {
        try {
            return history.of(ref, LOOKED_AT);
        } catch (TidemarkException e) {
            return List.of();
        }
    }
}
