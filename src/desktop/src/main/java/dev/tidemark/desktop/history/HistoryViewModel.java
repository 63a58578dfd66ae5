package dev.tidemark.desktop.history;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.api.Verdict;
import dev.tidemark.desktop.model.Checked;
import dev.tidemark.desktop.model.Latest;
import dev.tidemark.desktop.model.OpenExport;
import dev.tidemark.desktop.model.RunStatus;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.runs.Outcome;
import dev.tidemark.desktop.task.Loader;
import dev.tidemark.desktop.ui.Tone;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.history.RunRecord;
import dev.tidemark.workbench.text.Figures;
import dev.tidemark.workbench.text.Verdicts;
import java.util.Comparator;
import java.util.List;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** The selected export's runs, newest first. */
public final class HistoryViewModel {
    private static final int MOST_RUNS = 500;
    private static final int MOST_BARS = 40;

    /** @param height from 0 to 1 */
    record Bar(RunRecord run, long published, double height) {}

    private final Workspace workspace;
    private final ObservableValue<@Nullable ExportRef> export;
    private final Loader<List<RunRecord>> runs;

    public HistoryViewModel(Workspace workspace) {
        this.workspace = workspace;
        export = workspace.exports().selected();
        runs = new Loader<>(workspace.background());
        export.addListener((observable, before, now) -> {
            runs.show(null);
            load();
        });
        workspace.history().latest().addListener((observable, before, now) -> load());
        workspace.history().outcomes().addListener((observable, before, now) -> load());
        workspace.board().whenEnded(run -> load());
        load();
    }

    Loader<List<RunRecord>> runs() {
        return runs;
    }

    ObservableValue<Boolean> isUnload() {
        return workspace.exports().open().map(OpenExport::isUnload).orElse(false);
    }

    Outcome outcome(RunRecord run) {
        return Outcome.of(RunStatus.of(run), run.kind(), workspace.exports().isUnload(run.ref()));
    }

    /** The last run, if only the destination knows of it. */
    ObservableValue<Outcome> elsewhere() {
        return Bindings.createObjectBinding(
                () -> {
                    ExportRef ref = export.getValue();
                    Latest last = ref == null ? null : workspace.latest(ref);
                    if (ref == null || last == null || !last.elsewhere()) {
                        return Outcome.NONE;
                    }
                    String what = text("history.elsewhere", Figures.time(last.time()), last.published());
                    Checked checked = workspace.checked(ref);
                    Verdict verdict = checked == null || !checked.elsewhere() ? null : checked.verdict();
                    return verdict == null
                            ? new Outcome(Tone.INFO, what, "")
                            : new Outcome(
                                    Outcome.tone(last.status()),
                                    what + " " + Verdicts.headline(verdict),
                                    String.join("\n", Verdicts.details(verdict)));
                },
                export,
                workspace.history().latest(),
                workspace.lastRuns().answers());
    }

    /** Rows published by the latest runs, oldest first. */
    ObservableValue<List<Bar>> bars() {
        return runs.value().map(HistoryViewModel::bars).orElse(List.of());
    }

    void load() {
        ExportRef ref = export.getValue();
        if (ref != null) {
            runs.load(() -> workspace.workbench().history().of(ref, MOST_RUNS));
        }
    }

    private static List<Bar> bars(List<RunRecord> all) {
        List<RunRecord> latest = all.stream()
                .filter(run -> run.kind() == RunRecord.Kind.RUN)
                .limit(MOST_BARS)
                .toList();
        double most = Math.max(
                1,
                latest.stream().mapToDouble(HistoryViewModel::published).max().orElse(1));
        return latest.stream()
                .sorted(Comparator.comparingLong(RunRecord::id))
                // A first run is often a thousand times the next. On a square-root scale both can be seen.
                .map(run -> new Bar(run, published(run), Math.sqrt(published(run) / most)))
                .toList();
    }

    private static long published(RunRecord run) {
        return run.summary() == null ? 0 : run.summary().published();
    }
}
