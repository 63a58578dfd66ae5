package dev.tidemark.desktop.export;

import static dev.tidemark.desktop.text.Texts.text;

import com.google.common.base.Strings;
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
    private final RunOptions proposed;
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
    private TextField until;

    @FXML
    private CheckBox restart;

    @FXML
    private CheckBox reload;

    @FXML
    private CheckBox newHashKey;

    @FXML
    private CheckBox stageOnly;

    @FXML
    private CheckBox allowDeletes;

    @FXML
    private TextField command;

    OptionsController(
            Stage dialog,
            boolean unload,
            RunOptions proposed,
            Function<RunOptions, String> spelling,
            Consumer<RunOptions> start) {
        this.proposed = proposed;
        this.dialog = dialog;
        this.unload = unload;
        this.spelling = spelling;
        this.start = start;
    }

    @FXML
    private void initialize() {
        since.setText(proposed.since().orElse(""));
        until.setText(proposed.until().orElse(""));
        date.setText(proposed.dates().map(DateRange::toString).orElse(""));
        restart.setSelected(proposed.restart());
        reload.setSelected(proposed.reload());
        newHashKey.setSelected(proposed.newHashKey());
        stageOnly.setSelected(proposed.stageOnly());
        allowDeletes.setSelected(proposed.allowDeletes());
        newHashKey.disableProperty().bind(reload.selectedProperty().not());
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
                        until.textProperty(),
                        newHashKey.selectedProperty(),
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
                .withSince(Strings.emptyToNull(since.getText().strip()))
                .withUntil(Strings.emptyToNull(until.getText().strip()))
                .withRestart(restart.isSelected())
                .withReload(reload.isSelected())
                .withNewHashKey(reload.isSelected() && newHashKey.isSelected())
                .withStageOnly(stageOnly.isSelected())
                .withAllowDeletes(allowDeletes.isSelected());
    }
}
