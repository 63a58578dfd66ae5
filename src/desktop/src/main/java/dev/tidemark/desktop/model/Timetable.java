package dev.tidemark.desktop.model;

import dev.tidemark.desktop.task.Background;
import dev.tidemark.desktop.task.Loader;
import dev.tidemark.desktop.task.Problem;
import dev.tidemark.workbench.history.LastRun;
import dev.tidemark.workbench.schedules.Schedules;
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
        Optional<Schedules.Standing> standing(Path file, @Nullable Instant lastRunElsewhere);
    }

    private record Scheduled(Path file, @Nullable LastRun elsewhere) {}

    private final Reader reader;
    private final ExportList exports;
    private final LastRuns lastRuns;
    private final Loader<Map<Path, Schedules.Standing>> standings;
    private final ObservableValue<Map<Path, Schedules.Standing>> shown;

    public Timetable(
            Reader reader, ExportList exports, HistoryWatch history, LastRuns lastRuns, Background background) {
        this.reader = reader;
        this.exports = exports;
        this.lastRuns = lastRuns;
        standings = new Loader<>(background);
        shown = standings.value().orElse(Map.of());
        List.of(exports.files(), history.latest(), lastRuns.answers())
                .forEach(input -> input.addListener((observable, before, now) -> reload()));
        background.every(PAUSE, this::reload);
    }

    /** An export comes in once its destination has answered, or one that runs elsewhere would first seem overdue. */
    public ObservableValue<Map<Path, Schedules.Standing>> standings() {
        return shown;
    }

    public ReadOnlyObjectProperty<@Nullable Problem> problem() {
        return standings.problem();
    }

    private void reload() {
        List<Scheduled> scheduled = exports.files().get().stream()
                .filter(export -> export.outline() != null && export.outline().schedule() != null)
                .filter(export -> !lastRuns.awaits(export))
                .map(export -> new Scheduled(export.path(), lastRuns.of(export.path())))
                .toList();
        standings.load(() -> read(scheduled));
    }

    private Map<Path, Schedules.Standing> read(List<Scheduled> scheduled) {
        Map<Path, Schedules.Standing> found = new HashMap<>();
        for (Scheduled export : scheduled) {
            reader.standing(
                            export.file(),
                            export.elsewhere() == null
                                    ? null
                                    : export.elsewhere().lastSuccess())
                    .ifPresent(standing -> found.put(export.file(), standing));
        }
        return found;
    }
}
