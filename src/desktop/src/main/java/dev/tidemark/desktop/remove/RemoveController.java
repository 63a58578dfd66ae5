package dev.tidemark.desktop.remove;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.api.Artifact;
import dev.tidemark.desktop.ui.LoadingPane;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.text.Artifacts;
import java.util.ArrayList;
import java.util.List;
import javafx.fxml.FXML;
import javafx.geometry.HPos;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.control.OverrunStyle;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.stage.Stage;
import org.jspecify.annotations.Nullable;

/** Lists what Tidemark made for an export, with a box to tick beside each. */
public final class RemoveController {
    private final Stage dialog;
    private final RemoveViewModel model;
    private final List<CheckBox> boxes = new ArrayList<>();

    @FXML
    private Label removeTitle;

    @FXML
    private LoadingPane removeLoading;

    @FXML
    private Node removeList;

    @FXML
    private GridPane artifacts;

    @FXML
    private Button tickAll;

    @FXML
    private Button removeTicked;

    public RemoveController(Stage dialog, RemoveViewModel model) {
        this.dialog = dialog;
        this.model = model;
    }

    @FXML
    private void initialize() {
        removeTitle.setText(dialog.getTitle());
        removeLoading.standIn(removeList, model.found(), model::load);
        Views.follow(model.found().value(), this::show);
        tickAll.setOnAction(event -> boxes.forEach(box -> box.setSelected(true)));
        Views.offer(removeTicked, model.canRemove(), model::remove);
        dialog.setOnHidden(event -> model.found().cancel());
        model.load();
    }

    @FXML
    private void close() {
        dialog.close();
    }

    private void show(@Nullable List<Artifact> found) {
        boxes.clear();
        artifacts.getChildren().clear();
        if (found != null && found.isEmpty()) {
            artifacts.addRow(0, muted(text("artifacts.none")));
        } else if (found != null) {
            found.forEach(this::addRow);
        }
        tickAll.setDisable(boxes.isEmpty());
    }

    private void addRow(Artifact artifact) {
        CheckBox box = new CheckBox(artifact.name());
        box.setMnemonicParsing(false);
        box.setTextOverrun(OverrunStyle.LEADING_ELLIPSIS);
        box.setDisable(!artifact.removable());
        box.selectedProperty().addListener((observable, before, ticked) -> {
            if (ticked) {
                model.chosen().add(artifact);
            } else {
                model.chosen().remove(artifact);
            }
        });
        if (artifact.removable()) {
            boxes.add(box);
        }
        Label size = muted(artifact.removable() ? Artifacts.size(artifact) : text("artifacts.foreign"));
        GridPane.setHgrow(box, Priority.ALWAYS);
        GridPane.setHalignment(size, HPos.RIGHT);
        artifacts.addRow(artifacts.getRowCount(), box, muted(Artifacts.kind(artifact)), size);
    }

    private static Label muted(String words) {
        Label label = new Label(words);
        label.getStyleClass().add("muted");
        label.setMinWidth(Region.USE_PREF_SIZE);
        return label;
    }
}
