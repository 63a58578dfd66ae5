package dev.tidemark.desktop.sidebar;

import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.ui.TableCells;
import dev.tidemark.desktop.ui.TimeLabel;
import dev.tidemark.desktop.ui.Tone;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.editing.ExportFile;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.schedules.ScheduleStatus;
import java.util.List;
import javafx.scene.control.Label;
import javafx.scene.control.ListCell;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.javafx.FontIcon;

/** An export's name, with how its last run went. */
final class ExportCell extends ListCell<ExportFile> {
    private final Workspace workspace;
    private final FontIcon icon = Tone.NEUTRAL.newIcon();
    private final Label name = new Label();
    private final Label state = new Label();
    private final TimeLabel time;
    private final HBox line;

    ExportCell(Workspace workspace) {
        this.workspace = workspace;
        time = new TimeLabel(workspace.now());
        line = new HBox(icon, name, state, time);
        line.getStyleClass().add("line");
        name.setMaxWidth(Double.MAX_VALUE);
        HBox.setHgrow(name, Priority.ALWAYS);
        for (Label aside : List.of(state, time)) {
            aside.getStyleClass().add("caption");
            aside.setMinWidth(USE_PREF_SIZE);
            Views.showWhen(aside.textProperty().isNotEmpty(), aside);
        }
        setPrefWidth(0);
        Views.followAll(
                this::show,
                workspace.board().changes(),
                workspace.history().latest(),
                workspace.history().outcomes(),
                workspace.lastRuns().answers(),
                workspace.timetable().statuses());
    }

    @Override
    protected void updateItem(@Nullable ExportFile export, boolean empty) {
        super.updateItem(export, empty);
        setGraphic(export == null ? null : line);
        show();
    }

    private void show() {
        ExportFile export = getItem();
        if (export != null) {
            ExportRef ref = export.ref();
            ScheduleStatus schedule =
                    workspace.timetable().statuses().getValue().get(ref);
            Standing standing = Standing.of(
                    export,
                    workspace
                            .board()
                            .active(ref)
                            .or(() -> workspace.board().follower(ref))
                            .orElse(null),
                    workspace.latest(ref),
                    schedule != null && schedule.overdue());
            standing.tone().show(icon);
            TableCells.setLongText(name, export.name());
            state.setText(standing.words());
            time.show(standing.time());
            setAccessibleText(export.name() + ", " + standing.words() + time.getText());
        }
    }
}
