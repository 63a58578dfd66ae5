package dev.tidemark.desktop.export;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.api.Verdict;
import dev.tidemark.desktop.model.Checked;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.runs.Outcome;
import dev.tidemark.desktop.text.Formats;
import dev.tidemark.desktop.text.Texts;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.text.Figures;
import dev.tidemark.workbench.text.Verdicts;
import java.util.ArrayList;
import java.util.List;
import javafx.scene.control.Label;

/** Says beside the selected export's name whether its table matches the source, and when that was last checked. */
final class VerdictTag {
    private VerdictTag() {}

    static void keepCurrent(Label tag, Workspace workspace) {
        Views.showWhen(tag.textProperty().isNotEmpty(), tag);
        Views.followAll(
                () -> show(tag, workspace),
                workspace.exports().selected(),
                workspace.history().outcomes(),
                workspace.lastRuns().answers(),
                workspace.now());
    }

    private static void show(Label tag, Workspace workspace) {
        ExportRef ref = workspace.exports().selected().get();
        Checked checked = ref == null ? null : workspace.checked(ref);
        if (checked == null) {
            tag.setText("");
            return;
        }
        Outcome.tone(checked.state()).mark(tag);
        String outcome = Texts.of("verdict", checked.outcome());
        String when = Formats.ago(checked.time(), workspace.now().getValue());
        tag.setText(
                checked.elsewhere()
                        ? text("verdict.tag.elsewhere", outcome, when)
                        : text("verdict.tag", outcome, when));
        List<String> hint = new ArrayList<>(List.of(text("verdict.checked", Figures.time(checked.time()))));
        Verdict verdict = checked.verdict();
        if (verdict != null) {
            hint.add(Verdicts.headline(verdict));
            hint.addAll(Verdicts.details(verdict));
        }
        tag.getTooltip().setText(String.join("\n", hint));
    }
}
