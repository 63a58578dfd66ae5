package dev.tidemark.desktop.model;

import dev.tidemark.desktop.task.Background;
import dev.tidemark.workbench.editing.ExportFile;
import dev.tidemark.workbench.editing.ExportRef;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import org.jspecify.annotations.Nullable;

/** The summary of every table. However many of its inputs change at once, it is worked out once. */
public final class ExportSummaries {
    private final ExportList exports;
    private final TableStatuses statuses;
    private final HistoryWatch history;
    private final RunBoard board;
    private final Timetable timetable;
    private final CostEstimates estimates;
    private final ObjectProperty<Map<ExportRef, ExportSummary>> all = new SimpleObjectProperty<>(Map.of());
    private boolean due;

    ExportSummaries(
            ExportList exports,
            TableStatuses statuses,
            HistoryWatch history,
            RunBoard board,
            Timetable timetable,
            CostEstimates estimates,
            Background background) {
        this.exports = exports;
        this.statuses = statuses;
        this.history = history;
        this.board = board;
        this.timetable = timetable;
        this.estimates = estimates;
        List.of(
                        exports.tables(),
                        statuses.known(),
                        history.latest(),
                        board.changes(),
                        timetable.statuses(),
                        estimates.changes())
                .forEach(input -> input.addListener((observable, before, now) -> {
                    if (!due) {
                        due = true;
                        background.onWindow(this::update);
                    }
                }));
    }

    /** In the order of the exports' names. */
    public ReadOnlyObjectProperty<Map<ExportRef, ExportSummary>> all() {
        return all;
    }

    public @Nullable ExportSummary of(@Nullable ExportRef ref) {
        return ref == null ? null : all.get().get(ref);
    }

    /** The export's own, or those of the members of a file. */
    public List<ExportSummary> within(ExportRef ref) {
        return all.get().values().stream()
                .filter(summary -> ref.member() == null
                        ? summary.ref().file().equals(ref.file())
                        : summary.ref().equals(ref))
                .toList();
    }

    private void update() {
        due = false;
        Map<ExportRef, ExportSummary> next = new LinkedHashMap<>();
        for (ExportFile export : exports.tables().get()) {
            ExportRef ref = export.ref();
            next.put(
                    ref,
                    ExportSummary.of(
                            export,
                            statuses.known().get().get(ref),
                            history.latest().get().get(ref),
                            board.active(ref).or(() -> board.follower(ref)).orElse(null),
                            timetable.statuses().getValue().get(ref),
                            estimates.of(export)));
        }
        all.set(next);
    }
}
