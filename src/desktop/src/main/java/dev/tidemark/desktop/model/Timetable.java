package dev.tidemark.desktop.model;

import dev.tidemark.api.TableStatus;
import dev.tidemark.desktop.task.Background;
import dev.tidemark.desktop.task.Poll;
import dev.tidemark.desktop.task.Problem;
import dev.tidemark.workbench.editing.ExportFile;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.schedules.ScheduleStatus;
import dev.tidemark.workbench.schedules.Schedules;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import javafx.beans.property.ReadOnlyObjectProperty;
import org.jspecify.annotations.Nullable;

/** When each scheduled export runs next, and whether it is overdue. */
public final class Timetable {
    private static final Duration PAUSE = Duration.ofSeconds(20);

    private final Schedules schedules;
    private final ExportList exports;
    private final TableStatuses tables;
    private final Poll<Map<ExportRef, ScheduleStatus>> statuses;

    Timetable(Schedules schedules, ExportList exports, TableStatuses tables, Background background) {
        this.schedules = schedules;
        this.exports = exports;
        this.tables = tables;
        statuses = new Poll<>(background, Map.of(), this::reading);
        List.of(exports.tables(), tables.known())
                .forEach(input -> input.addListener((observable, before, now) -> statuses.request()));
        background.every(PAUSE, statuses::request);
    }

    /** An export comes in once its destination has answered, or one that runs elsewhere would first seem overdue. */
    public ReadOnlyObjectProperty<Map<ExportRef, ScheduleStatus>> statuses() {
        return statuses.value();
    }

    public ReadOnlyObjectProperty<@Nullable Problem> problem() {
        return statuses.problem();
    }

    private Callable<Map<ExportRef, ScheduleStatus>> reading() {
        Map<ExportRef, TableStatus> known = tables.known().get();
        List<ExportRef> scheduled = exports.tables().get().stream()
                .filter(export -> export.outline() != null && export.outline().schedule() != null)
                .filter(export -> !tables.awaits(export))
                .map(ExportFile::ref)
                .toList();
        return () -> schedules.statuses(
                scheduled, ref -> known.containsKey(ref) ? known.get(ref).lastCheck() : null);
    }
}
