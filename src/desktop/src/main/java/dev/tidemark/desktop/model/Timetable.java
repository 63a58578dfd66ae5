package dev.tidemark.desktop.model;

import dev.tidemark.desktop.task.Background;
import dev.tidemark.desktop.task.Loader;
import dev.tidemark.desktop.task.Problem;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.history.LastRun;
import dev.tidemark.workbench.schedules.ScheduleStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** When each scheduled export runs next, and whether it is overdue. */
public final class Timetable {
    private static final Duration PAUSE = Duration.ofSeconds(20);

    /** Called off the JavaFX thread. */
    public interface Reader {
        Optional<ScheduleStatus> status(ExportRef ref, @Nullable Instant lastRunElsewhere);
    }

    private record Scheduled(ExportRef ref, @Nullable LastRun elsewhere) {}

    private final Reader reader;
    private final ExportList exports;
    private final LastRuns lastRuns;
    private final Loader<Map<ExportRef, ScheduleStatus>> statuses;
    private final ObservableValue<Map<ExportRef, ScheduleStatus>> shown;

    public Timetable(
            Reader reader, ExportList exports, HistoryWatch history, LastRuns lastRuns, Background background) {
        this.reader = reader;
        this.exports = exports;
        this.lastRuns = lastRuns;
        statuses = new Loader<>(background);
        shown = statuses.value().orElse(Map.of());
        List.of(exports.files(), history.latest(), lastRuns.answers())
                .forEach(input -> input.addListener((observable, before, now) -> reload()));
        background.every(PAUSE, this::reload);
    }

    /** An export comes in once its destination has answered, or one that runs elsewhere would first seem overdue. */
    public ObservableValue<Map<ExportRef, ScheduleStatus>> statuses() {
        return shown;
    }

    public ReadOnlyObjectProperty<@Nullable Problem> problem() {
        return statuses.problem();
    }

    private void reload() {
        List<Scheduled> scheduled = exports.files().get().stream()
                .filter(export -> export.outline() != null && export.outline().schedule() != null)
                .filter(export -> !lastRuns.awaits(export))
                .map(export -> new Scheduled(export.ref(), lastRuns.of(export.ref())))
                .toList();
        statuses.load(() -> read(scheduled));
    }

    private Map<ExportRef, ScheduleStatus> read(List<Scheduled> scheduled) {
        Map<ExportRef, ScheduleStatus> found = new HashMap<>();
        for (Scheduled export : scheduled) {
            reader.status(
                            export.ref(),
                            export.elsewhere() == null
                                    ? null
                                    : export.elsewhere().lastSuccess())
                    .ifPresent(status -> found.put(export.ref(), status));
        }
        return found;
    }
}
