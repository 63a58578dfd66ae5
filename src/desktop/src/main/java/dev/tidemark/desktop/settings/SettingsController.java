package dev.tidemark.desktop.settings;

import dev.tidemark.desktop.ui.Banner;
import dev.tidemark.desktop.ui.Dialogs;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.desktop.unload.TargetForm;
import dev.tidemark.workbench.editing.ExportOutline;
import java.util.List;
import javafx.beans.binding.Bindings;
import javafx.beans.property.StringProperty;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.Parent;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.TextArea;
import javafx.scene.control.TextInputControl;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;

/** The Settings tab. */
public final class SettingsController {
    private final SettingsViewModel model;
    private final Dialogs dialogs;

    @FXML
    private Node settings;

    @FXML
    private Parent form;

    @FXML
    private Node exportForm;

    @FXML
    private Node unloadForm;

    @FXML
    private ComboBox<String> mode;

    @FXML
    private Node firestoreRow;

    @FXML
    private Node tableRows;

    @FXML
    private Node queryField;

    @FXML
    private Node s3Row;

    @FXML
    private CheckBox forSpreadsheet;

    @FXML
    private ComboBox<String> layout;

    @FXML
    private ComboBox<String> unloadMode;

    @FXML
    private ComboBox<String> unloadFormat;

    @FXML
    private Label fileName;

    @FXML
    private TextArea yaml;

    @FXML
    private Banner settingsProblem;

    @FXML
    private Label unsaved;

    @FXML
    private Button revert;

    @FXML
    private Button saveSettings;

    public SettingsController(SettingsViewModel model, Dialogs dialogs) {
        this.model = model;
        this.dialogs = dialogs;
    }

    @FXML
    private void initialize() {
        for (FormSetting setting : FormSetting.values()) {
            if (form.lookup("#" + setting.id()) instanceof TextInputControl field) {
                field.textProperty().bindBidirectional(model.value(setting));
            }
        }
        Views.choose(model.value(FormSetting.MODE), ExportOutline.MODES, "mode.", mode);
        Views.choose(model.value(FormSetting.LAYOUT), List.of("columns", "firebase"), "layout.", layout);
        Views.showWhen(model.isFirestore(), firestoreRow);
        showUnloadForm();

        Views.showWhen(model.isUnload().map(unload -> !unload), exportForm);
        form.disableProperty().bind(model.formUsable().not());
        fileName.textProperty().bind(model.fileName());
        yaml.textProperty().bindBidirectional(model.draft());
        Views.follow(model.problem(), settingsProblem::show);
        unsaved.visibleProperty().bind(model.changed());
        revert.disableProperty().bind(model.changed().not());
        saveSettings.disableProperty().bind(model.changed().not());
        Views.saveByKey(settings, saveSettings);
        settings.addEventFilter(KeyEvent.KEY_PRESSED, this::onKey);
    }

    @FXML
    private void save() {
        model.save(anyway -> dialogs.confirm(Dialogs.Question.risky("overwrite", fileName.getText()), anyway));
    }

    @FXML
    private void revert() {
        model.revert();
    }

    /** A setting that no longer applies stays on show while it has a value, so that it can be emptied. */
    private void showUnloadForm() {
        Views.showWhen(model.isUnload(), unloadForm);
        Views.showWhen(model.readsTable(), tableRows);
        Views.showWhen(model.readsTable().not(), queryField);
        Views.choose(model.value(FormSetting.MODE), TargetForm.MODES, "unload.mode.", unloadMode);
        Views.choose(model.value(FormSetting.FORMAT), TargetForm.FORMATS, "format.", unloadFormat);
        StringProperty uri = model.value(FormSetting.URI);
        Views.showWhen(
                Bindings.createBooleanBinding(() -> TargetForm.isS3(uri.get()), uri)
                        .or(model.value(FormSetting.PROFILE).isNotEmpty())
                        .or(model.value(FormSetting.REGION).isNotEmpty()),
                s3Row);
        StringProperty spreadsheet = model.value(FormSetting.SPREADSHEET);
        Views.showWhen(unloadFormat.valueProperty().isEqualTo("csv").or(spreadsheet.isNotEmpty()), forSpreadsheet);
        Views.follow(spreadsheet, value -> forSpreadsheet.setSelected(value.matches("(?i)true|yes|on")));
        forSpreadsheet.setOnAction(event -> spreadsheet.set(forSpreadsheet.isSelected() ? "true" : ""));
    }

    private void onKey(KeyEvent event) {
        if (event.getCode() == KeyCode.TAB && !event.isShiftDown() && !event.isControlDown() && yaml.isFocused()) {
            // YAML allows no tabs, so the key moves on, as it does everywhere else.
            event.consume();
            yaml.fireEvent(new KeyEvent(KeyEvent.KEY_PRESSED, "", "", KeyCode.TAB, false, true, false, false));
        }
    }
}
