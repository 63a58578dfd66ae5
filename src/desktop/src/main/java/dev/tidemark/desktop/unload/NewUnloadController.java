package dev.tidemark.desktop.unload;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.api.Preview;
import dev.tidemark.desktop.task.Loader;
import dev.tidemark.desktop.ui.Banner;
import dev.tidemark.desktop.ui.Dialogs;
import dev.tidemark.desktop.ui.Views;
import javafx.beans.binding.BooleanBinding;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.Parent;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.stage.Stage;

/** The dialog for a new unload: what to unload, then its dry run, then the target. */
public final class NewUnloadController {
    private final Stage dialog;
    private final NewUnloadViewModel model;
    private final Dialogs dialogs;
    private final Runnable addConnection;

    @FXML
    private HBox browser;

    @FXML
    private Label dryRunWaits;

    @FXML
    private DryRunTiles newFigures;

    @FXML
    private Node unloadTrouble;

    @FXML
    private Banner unloadProblem;

    @FXML
    private Button retryDryRun;

    @FXML
    private Label newWarnings;

    @FXML
    private TextField unloadName;

    @FXML
    private TextField target;

    @FXML
    private ComboBox<String> newFormat;

    @FXML
    private ComboBox<String> whenTaken;

    @FXML
    private Parent s3Options;

    @FXML
    private CheckBox spreadsheet;

    @FXML
    private TextField accessKeyId;

    @FXML
    private TextField secretAccessKey;

    @FXML
    private Button previewRows;

    @FXML
    private Button createUnload;

    @FXML
    private Button createAndUnload;

    public NewUnloadController(Stage dialog, NewUnloadViewModel model, Dialogs dialogs, Runnable addConnection) {
        this.dialog = dialog;
        this.model = model;
        this.dialogs = dialogs;
        this.addConnection = addConnection;
    }

    @FXML
    private void initialize() {
        dialog.setOnHidden(event -> model.leave());
        browser.getChildren()
                .addAll(
                        Views.load("catalog", new CatalogController(model.catalog(), addConnection)),
                        Views.load("selection", new SelectionController(model.catalog(), model.selection())));
        showDryRun();
        showTarget();
        Views.offer(createUnload, model.canCreate(), () -> model.create(false, dialog::close));
        Views.offer(createAndUnload, model.canRun(), () -> model.create(true, dialog::close));
    }

    @FXML
    private void chooseFolder() {
        dialogs.chooseFolder(text("unload.folder")).ifPresent(folder -> target.setText(folder.toString()));
    }

    @FXML
    private void cancel() {
        dialog.close();
    }

    private void showDryRun() {
        Loader<Preview> dryRun = model.dryRun();
        BooleanBinding sound = model.problem().isNull();
        newFigures.visibleProperty().bind(dryRun.value().isNotNull().and(sound));
        Views.showWhen(dryRun.value().isNotNull(), previewRows);
        previewRows.disableProperty().bind(dryRun.busy());
        newFigures.disableProperty().bind(dryRun.busy());
        dryRunWaits.visibleProperty().bind(dryRun.value().isNull().and(sound));
        dryRunWaits.textProperty().bind(model.missing().map(step -> step.isEmpty() ? text("loading.dryRun") : step));
        Views.showWhen(sound.not(), unloadTrouble);
        Views.follow(model.problem(), unloadProblem::show);
        unloadProblem.openLinksWith(dialogs::browse);
        Views.showWhen(dryRun.problem().isNotNull(), retryDryRun);
        retryDryRun.setOnAction(event -> model.tryDry());
        Views.showText(
                newWarnings,
                dryRun.value()
                        .map(preview -> String.join("\n", preview.warnings()))
                        .orElse(""));
        Views.follow(dryRun.value(), preview -> {
            if (preview != null) {
                newFigures.show(preview);
                UnloadRowsController.offer(
                        previewRows, model.unsaved(), model.previewed(), preview, model.workspace(), dialogs);
            }
        });
    }

    private void showTarget() {
        TargetForm form = model.target();
        unloadName.textProperty().bindBidirectional(model.name());
        target.textProperty().bindBidirectional(form.uri());
        Views.choose(form.format(), TargetForm.FORMATS, "format.", newFormat);
        Views.choose(form.mode(), TargetForm.MODES, "unload.mode.", whenTaken);
        Views.showWhen(form.onS3(), s3Options);
        TargetForm.S3_KEYS.forEach(key -> form.s3(key).bind(((TextField) s3Options.lookup("#" + key)).textProperty()));
        form.keyId().bind(accessKeyId.textProperty());
        form.secretKey().bind(secretAccessKey.textProperty());
        spreadsheet.visibleProperty().bind(form.csv());
        form.spreadsheet().bind(spreadsheet.selectedProperty());
    }
}
