package dev.tidemark.desktop.model;

import dev.tidemark.desktop.task.Background;
import dev.tidemark.workbench.Workbench;
import dev.tidemark.workbench.editing.ExportRef;
import java.time.Duration;
import java.time.Instant;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** One of each shared model, kept in step with the files that the command line also writes. */
public record Workspace(
        Workbench workbench,
        Background background,
        Remembered remembered,
        ObservableValue<Instant> now,
        ExportList exports,
        ConnectionList connections,
        RunBoard board,
        RunQueue queue,
        Launcher launcher,
        HistoryWatch history,
        Previews previews,
        LastRuns lastRuns,
        Timetable timetable) {
    private static final Duration HISTORY_PAUSE = Duration.ofSeconds(1);
    private static final Duration FILES_PAUSE = Duration.ofSeconds(3);

    public static Workspace open(Workbench workbench, Background background, Remembered remembered) {
        ObjectProperty<Instant> now = new SimpleObjectProperty<>(Instant.now());
        ExportList exports = new ExportList(workbench.exports(), background);
        ConnectionList connections = new ConnectionList(workbench.connections(), background);
        RunBoard board = new RunBoard();
        RunQueue queue = new RunQueue(board, background);
        HistoryWatch history = new HistoryWatch(workbench.history(), board, exports::isUnload, background);
        Previews previews =
                new Previews(export -> Previews.Previewed.of(export, workbench), exports.open(), board, background);
        LastRuns lastRuns = new LastRuns(ref -> LastRuns.elsewhere(workbench, ref), exports, previews, now, background);
        Timetable timetable = new Timetable(workbench.schedules()::status, exports, history, lastRuns, background);
        connections.whenSaved(saved -> {
            exports.reload();
            previews.forget(ref -> true);
            lastRuns.forget(ref -> true);
        });
        queue.atOnce()
                .set((int) remembered.number("runsAtOnce", 1, queue.atOnce().get(), RunQueue.MOST_AT_ONCE));
        remembered.keep("runsAtOnce", queue.atOnce());
        Runnable readFiles = () -> {
            now.set(Instant.now());
            connections.reload();
            exports.reload();
        };
        readFiles.run();
        background.every(FILES_PAUSE, readFiles);
        // Only the files tell which runs of the history are unloads.
        exports.afterEdits(() -> {
            background.every(HISTORY_PAUSE, history::reload);
            history.reload();
        });
        return new Workspace(
                workbench,
                background,
                remembered,
                now,
                exports,
                connections,
                board,
                queue,
                new Launcher(workbench.operations(), queue, exports::isUnload),
                history,
                previews,
                lastRuns,
                timetable);
    }

    /** Changes with {@link HistoryWatch#latest}, {@link HistoryWatch#outcomes} and {@link LastRuns#answers}. */
    public @Nullable Latest latest(ExportRef ref) {
        Latest last = Latest.of(history.latest().get().get(ref), lastRuns.of(ref));
        return last == null ? null : last.inViewOf(checked(ref));
    }

    /** Changes with {@link HistoryWatch#outcomes} and {@link LastRuns#answers}. */
    public @Nullable Checked checked(ExportRef ref) {
        return Checked.of(history.outcomes().get().get(ref), lastRuns.of(ref));
    }
}
