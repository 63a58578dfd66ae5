package dev.tidemark.desktop.sidebar;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.desktop.model.ExportSummary;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.text.Formats;
import dev.tidemark.desktop.ui.ConditionLook;
import dev.tidemark.desktop.ui.TableCells;
import dev.tidemark.desktop.ui.Tone;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.editing.ExportFile;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import javafx.css.PseudoClass;
import javafx.scene.control.Label;
import javafx.scene.control.ListCell;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.javafx.FontIcon;

/** An export's name, with how it stands. A file of many shows the worst of its members, which are set in below it. */
final class ExportCell extends ListCell<ExportFile> {
    private static final PseudoClass MEMBER = PseudoClass.getPseudoClass("member");

    private final Workspace workspace;
    private final FontIcon icon = Tone.NEUTRAL.newIcon();
    private final Label name = new Label();
    private final Label state = new Label();
    private final HBox line = new HBox(icon, name, state);

    ExportCell(Workspace workspace) {
        this.workspace = workspace;
        line.getStyleClass().add("line");
        name.setMaxWidth(Double.MAX_VALUE);
        HBox.setHgrow(name, Priority.ALWAYS);
        state.getStyleClass().add("caption");
        state.setMinWidth(USE_PREF_SIZE);
        setPrefWidth(0);
        Views.followAll(this::show, workspace.summaries().all(), workspace.now());
    }

    @Override
    protected void updateItem(@Nullable ExportFile export, boolean empty) {
        super.updateItem(export, empty);
        setGraphic(export == null ? null : line);
        show();
    }

    private void show() {
        ExportFile export = getItem();
        if (export == null) {
            return;
        }
        String member = export.ref().member();
        pseudoClassStateChanged(MEMBER, member != null);
        TableCells.setLongText(name, member == null ? export.name() : member);
        ExportSummary summary = workspace.summaries().of(export.ref());
        if (summary == null) {
            showFile(workspace.summaries().within(export.ref()));
        } else {
            Tone tone = ConditionLook.tone(summary);
            Instant checked = summary.lastCheck();
            tone.show(icon);
            state.setText(
                    tone == Tone.GOOD && checked != null
                            ? Formats.ago(checked, workspace.now().getValue())
                            : ConditionLook.word(summary));
        }
        setAccessibleText(export.name() + ", " + state.getText());
    }

    private void showFile(List<ExportSummary> members) {
        long troubled = members.stream()
                .filter(each -> each.condition().needsAttention())
                .count();
        members.stream()
                .map(ExportSummary::condition)
                .min(Comparator.naturalOrder())
                .map(ConditionLook::tone)
                .orElse(Tone.NEUTRAL)
                .mark(icon);
        icon.setIconLiteral("fth-database");
        state.setText(troubled > 0 ? text("exports.troubled", troubled) : text("exports.members", members.size()));
    }
}
