package dev.tidemark.desktop.settings;

import dev.tidemark.desktop.ui.Banner;
import dev.tidemark.desktop.ui.Dialogs;
import dev.tidemark.desktop.ui.FormField;
import dev.tidemark.desktop.ui.FormFields;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.form.FormItem;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TextArea;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.GridPane;

/** The Settings tab. */
public final class SettingsController {
    private final SettingsViewModel model;
    private final Dialogs dialogs;
    private final Map<FormItem, FormField> fields = new HashMap<>();

    @FXML
    private Node settings;

    @FXML
    private GridPane form;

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
        Views.follow(model.items(), this::showFields);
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

    /** A field that stays is not taken out of the form, since it may have the focus. */
    private void showFields(List<FormItem> items) {
        List<Node> nodes = items.stream()
                .<Node>map(item ->
                        fields.computeIfAbsent(item, absent -> FormFields.of(item, model.value(item.key()), dialogs)))
                .toList();
        form.getChildren().retainAll(nodes);
        if (!form.getChildren()
                .equals(nodes.stream().filter(form.getChildren()::contains).toList())) {
            form.getChildren().clear();
        }
        int cell = 0;
        for (int i = 0; i < items.size(); i++) {
            int width = items.get(i).isWide() ? 2 : 1;
            cell += width == 2 || beginsSection(items, i) ? cell % 2 : 0;
            GridPane.setConstraints(nodes.get(i), cell % 2, cell / 2, width, 1);
            cell += width;
            if (!form.getChildren().contains(nodes.get(i))) {
                form.getChildren().add(i, nodes.get(i));
            }
        }
    }

    /** The first two fields of a section stand side by side. */
    private static boolean beginsSection(List<FormItem> items, int index) {
        List<String> sections = items.stream().map(item -> item.path().get(0)).toList();
        return sections.indexOf(sections.get(index)) == index && sections.lastIndexOf(sections.get(index)) > index;
    }

    private void onKey(KeyEvent event) {
        if (event.getCode() == KeyCode.TAB && !event.isShiftDown() && !event.isControlDown() && yaml.isFocused()) {
            // YAML allows no tabs, so the key moves on, as it does everywhere else.
            event.consume();
            yaml.fireEvent(new KeyEvent(KeyEvent.KEY_PRESSED, "", "", KeyCode.TAB, false, true, false, false));
        }
    }
}
