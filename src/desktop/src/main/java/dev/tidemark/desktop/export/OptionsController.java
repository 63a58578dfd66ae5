package dev.tidemark.desktop.export;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.api.DateRange;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.desktop.ui.FormField;
import dev.tidemark.desktop.ui.Views;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.beans.binding.Bindings;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.TextField;
import javafx.stage.Stage;
import org.jspecify.annotations.Nullable;

/** One run that differs from the usual, with the command that would do the same. */
final class OptionsController {
    private final Stage dialog;
    private final boolean unload;
    private final Function<RunOptions, String> spelling;
    private final Consumer<RunOptions> start;

    @FXML
    private Node exportOptions;

    @FXML
    private TextField date;

    @FXML
    private Button runWithOptions;

    @FXML
    private TextField since;

    @FXML
    private CheckBox restart;

    @FXML
    private CheckBox reload;

    @FXML
    private CheckBox stageOnly;

    @FXML
    private CheckBox allowDeletes;

    @FXML
    private TextField command;

    OptionsController(Stage dialog, boolean unload, Function<RunOptions, String> spelling, Consumer<RunOptions> start) {
        this.dialog = dialog;
        this.unload = unload;
        this.spelling = spelling;
        this.start = start;
    }

    @FXML
    private void initialize() {
        Views.showWhen(new SimpleBooleanProperty(!unload), exportOptions);
        FormField.around(date).offer(unload);
        Views.follow(date.textProperty(), typed -> {
            boolean wrong = !typed.isBlank() && days() == null;
            FormField.around(date).showError(wrong ? text("options.date.wrong") : "");
            runWithOptions.setDisable(wrong);
        });
        command.textProperty()
                .bind(Bindings.createStringBinding(
                        () -> spelling.apply(options()),
                        since.textProperty(),
                        date.textProperty(),
                        restart.selectedProperty(),
                        reload.selectedProperty(),
                        stageOnly.selectedProperty(),
                        allowDeletes.selectedProperty()));
    }

    @FXML
    private void copy() {
        Views.copy(command.getText());
    }

    @FXML
    private void cancel() {
        dialog.close();
    }

    @FXML
    private void run() {
        dialog.close();
        start.accept(options());
    }

    private @Nullable DateRange days() {
        try {
            return DateRange.parse(date.getText());
        } catch (TidemarkException e) {
            return null;
        }
    }

    private RunOptions options() {
        return RunOptions.DEFAULT
                .withDates(days())
                .withSince(since.getText().isBlank() ? null : since.getText().strip())
                .withRestart(restart.isSelected())
                .withReload(reload.isSelected())
                .withStageOnly(stageOnly.isSelected())
                .withAllowDeletes(allowDeletes.isSelected());
    }
}
