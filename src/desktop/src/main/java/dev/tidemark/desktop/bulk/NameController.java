package dev.tidemark.desktop.bulk;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.desktop.task.Problem;
import dev.tidemark.desktop.ui.FormField;
import dev.tidemark.desktop.ui.Views;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.stage.Stage;

/** Asks for the name of a renamed or duplicated export, and stays open if it is refused. */
final class NameController {
    private final Stage dialog;
    private final String key;
    private final String proposed;
    private final BiConsumer<String, Consumer<Problem>> use;

    @FXML
    private Label nameTitle;

    @FXML
    private TextField newName;

    @FXML
    private Button useName;

    /** @param key has the texts {@code key.hint} and {@code key.confirm} */
    NameController(Stage dialog, String key, String proposed, BiConsumer<String, Consumer<Problem>> use) {
        this.dialog = dialog;
        this.key = key;
        this.proposed = proposed;
        this.use = use;
    }

    @FXML
    private void initialize() {
        FormField field = FormField.around(newName);
        nameTitle.setText(dialog.getTitle());
        field.setHint(text(key + ".hint"));
        newName.setText(proposed);
        newName.textProperty().addListener((observable, before, now) -> field.showError(""));
        useName.setText(text(key + ".confirm"));
        Views.offer(
                useName,
                newName.textProperty().isNotEmpty(),
                () -> use.accept(
                        newName.getText().strip(),
                        problem -> field.showError(problem.cause() + " " + problem.remedy())));
    }

    @FXML
    private void cancel() {
        dialog.close();
    }
}
