package dev.tidemark.desktop.ui;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.workbench.form.FormItem;
import javafx.beans.property.StringProperty;
import javafx.scene.Node;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ComboBox;
import javafx.scene.control.PasswordField;
import javafx.scene.control.TextArea;
import javafx.scene.control.TextField;
import javafx.scene.control.TextInputControl;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;

/** Makes the field for a declared setting. Its control's id is the setting's path, joined by dashes. */
public final class FormFields {
    private static final int CODE_ROWS = 4;

    private FormFields() {}

    public static FormField of(FormItem item, StringProperty value, Dialogs dialogs) {
        Node input =
                switch (item.control()) {
                    case CHOICE -> choice(item, value);
                    case SWITCH -> check(item, value);
                    case CODE -> bound(code(), item, value);
                    case SECRET, PASSWORD -> bound(new PasswordField(), item, value);
                    case TEXT, FILE, NEW_FILE, GOOGLE_LOGIN -> bound(new TextField(), item, value);
                };
        input.setId(String.join("-", item.path()));
        FormField field = new FormField();
        field.setLabel(input instanceof CheckBox ? "" : item.label());
        field.setHint(item.hint());
        boolean isFile = item.control() == FormItem.Control.FILE || item.control() == FormItem.Control.NEW_FILE;
        field.setControl(isFile ? withChooser(input, item, value, dialogs) : input);
        if (item.isWide()) {
            field.getStyleClass().add("wide");
        }
        return field;
    }

    private static Node bound(TextInputControl input, FormItem item, StringProperty value) {
        input.setPromptText(item.prompt());
        input.textProperty().bindBidirectional(value);
        return input;
    }

    private static TextArea code() {
        TextArea area = new TextArea();
        area.getStyleClass().add("code");
        area.setPrefRowCount(CODE_ROWS);
        area.setWrapText(true);
        return area;
    }

    private static Node choice(FormItem item, StringProperty value) {
        ComboBox<String> box = new ComboBox<>();
        box.setMaxWidth(Double.MAX_VALUE);
        Views.choose(value, item.choices(), box);
        return box;
    }

    /** The default is left out of the file. */
    private static Node check(FormItem item, StringProperty value) {
        boolean usual = Boolean.parseBoolean(item.prompt());
        CheckBox box = new CheckBox(item.label());
        Views.follow(value, now -> box.setSelected(now.isEmpty() ? usual : now.matches("(?i)true|yes|on")));
        box.setOnAction(event -> value.set(box.isSelected() == usual ? "" : String.valueOf(box.isSelected())));
        return box;
    }

    private static Node withChooser(Node input, FormItem item, StringProperty value, Dialogs dialogs) {
        IconButton browse = new IconButton("fth-folder", text("action.browse"));
        browse.setOnAction(event -> (item.control() == FormItem.Control.NEW_FILE
                        ? dialogs.chooseNewFile(item.label())
                        : dialogs.chooseFile(item.label()))
                .ifPresent(file -> value.set(file.toString())));
        HBox row = new HBox(input, browse);
        row.getStyleClass().add("tools");
        HBox.setHgrow(input, Priority.ALWAYS);
        return row;
    }
}
