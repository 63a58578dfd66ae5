package dev.tidemark.desktop.history;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tidemark.api.PastRun;
import dev.tidemark.desktop.model.ExportSummary;
import dev.tidemark.desktop.model.OpenExport;
import dev.tidemark.desktop.model.RunStatus;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.runs.Outcome;
import dev.tidemark.desktop.task.Loader;
import dev.tidemark.desktop.ui.Tone;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.history.RunRecord;
import dev.tidemark.workbench.text.Figures;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** The selected export's runs, newest first. */
public final class HistoryViewModel {
    private static final int MOST_RUNS = 500;
    private static final int MOST_BARS = 40;
    private static final int MOST_FAILURES = 3;
    private static final Duration CLOCKS_APART = Duration.ofSeconds(5);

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

    /** The runs that only the destination knows of. */
    ObservableValue<Outcome> elsewhere() {
        return Bindings.createObjectBinding(
                () -> {
                    ExportSummary summary = workspace.summaries().of(export.getValue());
                    List<RunRecord> here = runs.value().get();
                    return summary == null || here == null
                            ? Outcome.NONE
                            : describe(summary.runs().stream()
                                    .filter(run -> here.stream().noneMatch(own -> isSame(own, run)))
                                    .toList());
                },
                runs.value(),
                workspace.summaries().all());
    }

    /** A verification, a repair and a run that failed early have no id in the history, so those are known by their time. */
    private static boolean isSame(RunRecord own, PastRun run) {
        return (own.summary() != null
                        && !run.runId().isEmpty()
                        && own.summary().runId().equals(run.runId()))
                || (own.kind().name().equals(run.kind().name())
                        && run.ended().isAfter(own.started().minus(CLOCKS_APART))
                        && run.ended().isBefore(own.updated().plus(CLOCKS_APART)));
    }

    private static Outcome describe(List<PastRun> others) {
        if (others.isEmpty()) {
            return Outcome.NONE;
        }
        List<PastRun> failed = others.stream().filter(run -> run.code() != null).toList();
        return new Outcome(
                failed.isEmpty() ? Tone.INFO : Tone.WARNING,
                text(
                        "history.elsewhere",
                        others.size(),
                        Figures.time(others.get(0).ended()),
                        others.get(0).published()),
                failed.stream()
                        .limit(MOST_FAILURES)
                        .map(run ->
                                text("history.failedElsewhere", Figures.time(run.ended()), requireNonNull(run.code())))
                        .collect(joining("\n")));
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
                .filter(run -> run.kind() == RunRecord.Kind.RUN || run.kind() == RunRecord.Kind.REPAIR)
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

    /** A repair has no summary unless it failed, and then it may still have published. */
    static long published(RunRecord run) {
        if (run.verification() != null) {
            return run.verification().repaired();
        }
        return run.summary() == null ? 0 : run.summary().published();
    }
}
