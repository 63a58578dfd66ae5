package dev.tidemark.desktop.unload;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.api.Preview;
import dev.tidemark.api.Remedy;
import dev.tidemark.desktop.model.Previews;
import dev.tidemark.desktop.task.Loader;
import dev.tidemark.desktop.ui.Banner;
import dev.tidemark.desktop.ui.Dialogs;
import dev.tidemark.desktop.ui.LoadingPane;
import dev.tidemark.desktop.ui.TableCells;
import dev.tidemark.desktop.ui.TimeLabel;
import dev.tidemark.desktop.ui.Views;
import java.time.Instant;
import java.util.function.Consumer;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

/** The Plan tab of an unload. */
public final class DryRunController {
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
    private HBox dryRunAge;

    public DryRunController(
            Previews previews, ObservableValue<Instant> now, Dialogs dialogs, Consumer<Remedy> remedies) {
        this.remedies = remedies;
        this.previews = previews;
        this.dialogs = dialogs;
        made = new TimeLabel(now);
    }

    @FXML
    private void initialize() {
        Loader<Previews.Previewed> preview = previews.current();
        dryRunLoading.standIn(dryRun, preview, this::refresh);
        dryRunLoading.openLinksWith(dialogs::browse);
        dryRunLoading.applyRemediesWith(remedies);
        dryRunFigures.disableProperty().bind(preview.busy());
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

    private void show(Previews.@Nullable Previewed previewed) {
        Preview.Unload found = previewed == null ? null : previewed.preview().unload();
        if (previewed != null && found != null) {
            Preview preview = previewed.preview();
            made.show(previewed.made());
            dryRunFigures.show(preview);
            resultColumns.getItems().setAll(preview.columns());
            TableCells.setLongText(filesGo, text("dryrun.target", found.target()));
            dryRunWarnings.getChildren().setAll(Banner.warnings(preview.warningDetails(), remedies));
        }
    }
}
