package dev.tidemark.desktop.export;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.api.Verdict;
import dev.tidemark.desktop.model.Condition;
import dev.tidemark.desktop.model.ExportSummary;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.text.Formats;
import dev.tidemark.desktop.text.Texts;
import dev.tidemark.desktop.ui.ConditionLook;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.text.Figures;
import dev.tidemark.workbench.text.Verdicts;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import javafx.scene.control.Label;

/** Says beside the selected export's name how it stands, and when its table was last checked. */
final class VerdictTag {
    private VerdictTag() {}

    static void keepCurrent(Label tag, Workspace workspace) {
        Views.showWhen(tag.textProperty().isNotEmpty(), tag);
        Views.followAll(
                () -> show(tag, workspace),
                workspace.exports().selected(),
                workspace.summaries().all(),
                workspace.now());
    }

    private static void show(Label tag, Workspace workspace) {
        ExportSummary summary =
                workspace.summaries().of(workspace.exports().selected().get());
        if (summary == null || summary.condition() == Condition.NEVER) {
            tag.setText("");
            return;
        }
        Condition condition = summary.condition();
        Verdict verdict = summary.verdict();
        Instant checked = summary.lastCheck();
        String word = condition == Condition.HEALTHY && verdict != null
                ? text("verdict.matches")
                : Texts.of("condition", condition);
        boolean ofCheck = Set.of(Condition.HEALTHY, Condition.DIFFERS, Condition.UNCHECKED)
                .contains(condition);
        ConditionLook.tone(condition).mark(tag);
        tag.setText(
                ofCheck && checked != null
                        ? text(
                                "verdict.tag",
                                word,
                                Formats.ago(checked, workspace.now().getValue()))
                        : word);

        Set<String> hint = new LinkedHashSet<>(List.of(summary.reason()));
        if (checked != null) {
            hint.add(text("verdict.checked", Figures.time(checked)));
        }
        if (verdict != null) {
            hint.add(Verdicts.headline(verdict));
            hint.addAll(Verdicts.details(verdict));
        }
        tag.getTooltip().setText(String.join("\n", hint).strip());
    }
}
