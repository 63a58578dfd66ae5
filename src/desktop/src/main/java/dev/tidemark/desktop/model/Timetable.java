package dev.tidemark.desktop.model;

import dev.tidemark.desktop.task.Background;
import dev.tidemark.desktop.task.Loader;
import dev.tidemark.desktop.task.Problem;
import dev.tidemark.workbench.history.LastRun;
import dev.tidemark.workbench.schedules.ScheduleStatus;
import java.nio.file.Path;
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
        Optional<ScheduleStatus> status(Path file, @Nullable Instant lastRunElsewhere);
    }

    private record Scheduled(Path file, @Nullable LastRun elsewhere) {}

    private final Reader reader;
    private final ExportList exports;
    private final LastRuns lastRuns;
    private final Loader<Map<Path, ScheduleStatus>> statuses;
    private final ObservableValue<Map<Path, ScheduleStatus>> shown;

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
    public ObservableValue<Map<Path, ScheduleStatus>> statuses() {
        return shown;
    }

    public ReadOnlyObjectProperty<@Nullable Problem> problem() {
        return statuses.problem();
    }

    private void reload() {
        List<Scheduled> scheduled = exports.files().get().stream()
                .filter(export -> export.outline() != null && export.outline().schedule() != null)
                .filter(export -> !lastRuns.awaits(export))
                .map(export -> new Scheduled(export.path(), lastRuns.of(export.path())))
                .toList();
        statuses.load(() -> read(scheduled));
    }

    private Map<Path, ScheduleStatus> read(List<Scheduled> scheduled) {
        Map<Path, ScheduleStatus> found = new HashMap<>();
        for (Scheduled export : scheduled) {
            reader.status(
                            export.file(),
                            export.elsewhere() == null
                                    ? null
                                    : export.elsewhere().lastSuccess())
                    .ifPresent(status -> found.put(export.file(), status));
        }
        return found;
    }
}
