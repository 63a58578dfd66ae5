package dev.tidemark.desktop.settings;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.desktop.text.Texts;
import dev.tidemark.desktop.ui.Banner;
import dev.tidemark.desktop.ui.Dialogs;
import dev.tidemark.desktop.ui.FormField;
import dev.tidemark.desktop.ui.FormFields;
import dev.tidemark.desktop.ui.SearchField;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.form.FormItem;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javafx.application.Platform;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.binding.BooleanExpression;
import javafx.fxml.FXML;
import javafx.geometry.VPos;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.TextArea;
import javafx.scene.control.ToggleButton;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.Region;

/** The Settings tab. */
public final class SettingsController {
    /** From this width on, the file has room beside the form. */
    private static final double WIDE = 1000;

    private final SettingsViewModel model;
    private final Dialogs dialogs;
    private final Map<FormItem, FormField> fields = new HashMap<>();
    private final Map<FormSection, Label> headings = new EnumMap<>(FormSection.class);

    @FXML
    private Region settings;

    @FXML
    private SearchField settingSearch;

    @FXML
    private ToggleButton showFile;

    @FXML
    private ScrollPane formPane;

    @FXML
    private Node filePane;

    @FXML
    private Node noSetting;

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

    /** Scrolls to a setting's field and gives it the focus. Where the form has none, it shows all. */
    public void reveal(String setting) {
        settingSearch.clear();
        Platform.runLater(() -> model.items().get().stream()
                .filter(item -> item.key().equals(setting))
                .findFirst()
                .map(fields::get)
                .ifPresent(field -> {
                    settings.applyCss();
                    settings.layout();
                    formPane.setVvalue(Math.max(0, field.getLayoutY() - 40)
                            / Math.max(
                                    1,
                                    form.getHeight()
                                            - formPane.getViewportBounds().getHeight()));
                    field.lookup("#" + setting.replace('.', '-')).requestFocus();
                }));
    }

    @FXML
    private void initialize() {
        Views.followAll(this::showFields, model.items(), model.beyondForm(), settingSearch.textProperty());
        settingSearch.leadsTo(
                form,
                () -> form.getChildren().stream()
                        .filter(FormField.class::isInstance)
                        .findFirst()
                        .map(field -> ((FormField) field).getControl())
                        .ifPresent(Node::requestFocus));
        BooleanBinding needsFile = settings.widthProperty()
                .greaterThanOrEqualTo(WIDE)
                .or(model.formUsable().not())
                .or(BooleanExpression.booleanExpression(model.broken()));
        Views.showWhen(needsFile.or(showFile.selectedProperty()), filePane);
        Views.showWhen(needsFile.not(), showFile);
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
    private void showFields() {
        String search = settingSearch.getText();
        List<FormItem> items = model.items().get().stream()
                .filter(item -> Texts.matches(item.label() + " " + item.key(), search))
                .sorted(Comparator.comparing(FormSection::of))
                .toList();
        List<Node> nodes = new ArrayList<>();
        int cell = 0;
        for (FormItem item : items) {
            Label heading = headings.computeIfAbsent(FormSection.of(item), SettingsController::heading);
            if (!nodes.contains(heading)) {
                cell = place(heading, cell, 2);
                nodes.add(heading);
            }
            FormField field =
                    fields.computeIfAbsent(item, absent -> FormFields.of(item, model.value(item.key()), dialogs));
            boolean beyond = model.beyondForm().get().contains(item.key());
            field.getControl().setDisable(beyond);
            field.setHint(beyond ? text("settings.beyond") : item.hint());
            cell = place(field, cell, item.isWide() ? 2 : 1);
            nodes.add(field);
        }
        form.getChildren().retainAll(nodes);
        if (!form.getChildren()
                .equals(nodes.stream().filter(form.getChildren()::contains).toList())) {
            form.getChildren().clear();
        }
        for (int i = 0; i < nodes.size(); i++) {
            if (!form.getChildren().contains(nodes.get(i))) {
                form.getChildren().add(i, nodes.get(i));
            }
        }
        noSetting.setVisible(items.isEmpty());
    }

    /** @return the next free cell */
    private static int place(Node node, int free, int width) {
        int cell = free + (width == 2 ? free % 2 : 0);
        GridPane.setConstraints(node, cell % 2, cell / 2, width, 1);
        GridPane.setValignment(node, VPos.TOP);
        return cell + width;
    }

    private static Label heading(FormSection section) {
        Label heading = new Label(Texts.of("settings.section", section));
        heading.getStyleClass().add("form-section");
        heading.setMaxWidth(Double.MAX_VALUE);
        return heading;
    }

    private void onKey(KeyEvent event) {
        if (event.getCode() == KeyCode.TAB && !event.isShiftDown() && !event.isControlDown() && yaml.isFocused()) {
            // YAML allows no tabs, so the key moves on, as it does everywhere else.
            event.consume();
            yaml.fireEvent(new KeyEvent(KeyEvent.KEY_PRESSED, "", "", KeyCode.TAB, false, true, false, false));
        }
    }
}
