package dev.tidemark.desktop.model;

import dev.tidemark.api.TableStatus;
import dev.tidemark.desktop.task.Background;
import dev.tidemark.workbench.Workbench;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.status.Statuses;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;

/** One of each shared model, kept in step with the files that the command line also writes. */
public record Workspace(
        Workbench workbench,
        Background background,
        Remembered remembered,
        ObservableValue<Instant> now,
        ExportList exports,
        Navigation navigation,
        ConnectionList connections,
        RunBoard board,
        RunQueue queue,
        Launcher launcher,
        Passes passes,
        HistoryWatch history,
        Previews previews,
        TableStatuses statuses,
        Timetable timetable,
        CostEstimates estimates,
        ExportSummaries summaries) {

    private static final Duration HISTORY_PAUSE = Duration.ofSeconds(1);
    private static final Duration FILES_PAUSE = Duration.ofSeconds(3);

    public static Workspace open(Workbench workbench, Background background, Remembered remembered) {
        ObjectProperty<Instant> now = new SimpleObjectProperty<>(Instant.now());
        ExportList exports = new ExportList(workbench.exports(), background);
        ConnectionList connections = new ConnectionList(workbench.connections(), background);
        RunBoard board = new RunBoard();
        RunQueue queue = new RunQueue(board, workbench.sideBySide(), background);
        Launcher launcher = new Launcher(workbench.operations(), queue, exports::isUnload);
        HistoryWatch history = new HistoryWatch(workbench.history(), board, exports::isUnload, background);
        Previews previews =
                new Previews(export -> Previews.Previewed.of(export, workbench), exports.open(), board, background);
        TableStatuses statuses = new TableStatuses(reader(workbench.statuses()), exports.tables(), now, background);
        Timetable timetable = new Timetable(workbench.schedules(), exports, statuses, background);
        CostEstimates estimates = new CostEstimates(workbench.estimates(), previews, remembered, background);
        board.whenEnded(run -> statuses.reload());
        history.latest().addListener((observable, before, after) -> statuses.reload());
        history.outcomes().addListener((observable, before, after) -> statuses.reload());
        connections.all().addListener((observable, before, after) -> exports.parseAgain());
        connections.whenSaved(saved -> {
            previews.forget(ref -> true);
            statuses.askAll();
        });
        Rosters.keepCurrent(workbench.members(), exports, background);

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
                new Navigation(exports),
                connections,
                board,
                queue,
                launcher,
                new Passes(workbench, exports, launcher, board, background),
                history,
                previews,
                statuses,
                timetable,
                estimates,
                new ExportSummaries(exports, statuses, history, board, timetable, estimates, background));
    }

    private static TableStatuses.Reader reader(Statuses statuses) {
        return new TableStatuses.Reader() {
            @Override
            public Map<ExportRef, TableStatus> cached() {
                return statuses.cached();
            }

            @Override
            public List<TableStatus> ask(List<ExportRef> tables) {
                return statuses.read(tables, null, (ref, status) -> {});
            }
        };
    }
}
