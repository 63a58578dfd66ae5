package dev.tidemark.desktop.export;

import dev.tidemark.desktop.model.HistoryWatch;
import dev.tidemark.desktop.model.Reloads;
import dev.tidemark.desktop.model.StartGate;
import dev.tidemark.desktop.ui.Dialogs;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.history.RunRecord;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;

/** Asks before work that is no reload, since its publish outdates what an unfinished reload has staged. */
public final class ReloadQuestion implements StartGate {
    private final HistoryWatch history;
    private final BiConsumer<Dialogs.Question, Runnable> ask;
    private final StartGate next;

    public ReloadQuestion(HistoryWatch history, BiConsumer<Dialogs.Question, Runnable> ask, StartGate next) {
        this.history = history;
        this.ask = ask;
        this.next = next;
    }

    @Override
    public void pass(List<ExportRef> files, Runnable start) {
        List<String> reloading = files.stream()
                .map(history.latest().get()::get)
                .filter(Objects::nonNull)
                .filter(Reloads::isUnfinished)
                .map(RunRecord::export)
                .toList();
        if (reloading.isEmpty()) {
            next.pass(files, start);
        } else {
            ask.accept(
                    Dialogs.Question.risky("run.reload", String.join(", ", reloading)), () -> next.pass(files, start));
        }
    }
}
