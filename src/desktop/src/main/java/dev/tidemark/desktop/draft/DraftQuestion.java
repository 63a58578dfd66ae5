package dev.tidemark.desktop.draft;

import dev.tidemark.desktop.model.ExportList;
import dev.tidemark.desktop.model.StartGate;
import dev.tidemark.desktop.ui.Dialogs;
import dev.tidemark.workbench.editing.ExportRef;
import java.util.List;
import java.util.function.BiConsumer;

/** Asks before a run that would ignore unsaved changes, and lets edits that are being written reach their files. */
public final class DraftQuestion implements StartGate {
    private final Drafts drafts;
    private final ExportList exports;
    private final BiConsumer<Dialogs.Question, Runnable> ask;

    public DraftQuestion(Drafts drafts, ExportList exports, BiConsumer<Dialogs.Question, Runnable> ask) {
        this.drafts = drafts;
        this.exports = exports;
        this.ask = ask;
    }

    @Override
    public void pass(List<ExportRef> files, Runnable start) {
        List<ExportRef> unsaved =
                files.stream().filter(drafts.files()::contains).toList();
        if (unsaved.isEmpty()) {
            exports.afterEdits(start);
        } else {
            ask.accept(
                    Dialogs.Question.risky("run.draft", drafts.places(unsaved), unsaved.size()),
                    () -> exports.afterEdits(start));
        }
    }
}
