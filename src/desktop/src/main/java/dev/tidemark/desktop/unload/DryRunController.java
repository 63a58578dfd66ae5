package dev.tidemark.desktop.unload;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.api.Preview;
import dev.tidemark.api.Remedy;
import dev.tidemark.desktop.model.Previews;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.task.Loader;
import dev.tidemark.desktop.ui.Banner;
import dev.tidemark.desktop.ui.Dialogs;
import dev.tidemark.desktop.ui.LoadingPane;
import dev.tidemark.desktop.ui.TableCells;
import dev.tidemark.desktop.ui.TimeLabel;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.editing.ExportRef;
import java.net.URI;
import java.util.function.Consumer;
import javafx.beans.binding.Bindings;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

/** The Plan tab of an unload. */
public final class DryRunController {
    private final Workspace workspace;
    private final Previews previews;
    private final Dialogs dialogs;
    private final Consumer<Remedy> remedies;
    private final TimeLabel made;

    @FXML
    private LoadingPane dryRunLoading;

    @FXML
    private Node dryRun;

    @FXML
    private DryRunTiles dryRunFigures;

    @FXML
    private VBox dryRunWarnings;

    @FXML
    private TableView<Preview.Column> resultColumns;

    @FXML
    private TableColumn<Preview.Column, String> resultName;

    @FXML
    private TableColumn<Preview.Column, String> resultType;

    @FXML
    private TableColumn<Preview.Column, String> resultMode;

    @FXML
    private Label filesGo;

    @FXML
    private Button previewRows;

    @FXML
    private HBox dryRunAge;

    public DryRunController(Workspace workspace, Dialogs dialogs, Consumer<Remedy> remedies) {
        this.remedies = remedies;
        this.workspace = workspace;
        previews = workspace.previews();
        this.dialogs = dialogs;
        made = new TimeLabel(workspace.now());
    }

    @FXML
    private void initialize() {
        Loader<Previews.Previewed> preview = previews.current();
        dryRunLoading.standIn(dryRun, preview, this::refresh);
        dryRunLoading.openLinksWith(dialogs::browse);
        dryRunLoading.applyRemediesWith(remedies);
        dryRunFigures.disableProperty().bind(preview.busy());
        previewRows.disableProperty().bind(preview.busy());
        dryRunAge.disableProperty().bind(preview.busy());
        dryRunAge.getChildren().add(1, made);
        Views.showWhen(Bindings.isNotEmpty(dryRunWarnings.getChildren()), dryRunWarnings);
        resultColumns.setColumnResizePolicy(TableView.CONSTRAINED_RESIZE_POLICY_FLEX_LAST_COLUMN);
        TableCells.words(resultName, Preview.Column::name);
        TableCells.words(resultType, Preview.Column::type);
        TableCells.words(resultMode, Preview.Column::mode);
        Views.follow(preview.value(), this::show);
    }

    @FXML
    private void refresh() {
        previews.refresh();
    }

    @FXML
    private void openFolder() {
        ExportRef ref = workspace.exports().open().get().ref();
        workspace
                .background()
                .start(
                        () -> workspace.workbench().operations().unloadData().folder(ref),
                        found -> found.map(URI::toString)
                                .ifPresentOrElse(
                                        dialogs::browse,
                                        () -> dialogs.tell(text("dryrun.folder.none"), filesGo.getText())),
                        dialogs::fail);
    }

    private void show(Previews.@Nullable Previewed previewed) {
        Preview.Unload found = previewed == null ? null : previewed.preview().unload();
        if (previewed != null && found != null) {
            Preview preview = previewed.preview();
            made.show(previewed.made());
            dryRunFigures.show(preview);
            UnloadRowsController.offer(
                    previewRows, previewed.export().ref(), previewed.export().text(), preview, workspace, dialogs);
            resultColumns.getItems().setAll(preview.columns());
            TableCells.setLongText(filesGo, text("dryrun.target", found.target()));
            dryRunWarnings.getChildren().setAll(Banner.warnings(preview.warningDetails(), remedies));
        }
    }
}
