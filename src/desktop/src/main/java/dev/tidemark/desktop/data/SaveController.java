package dev.tidemark.desktop.data;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.Objects.requireNonNull;

import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.task.Background;
import dev.tidemark.desktop.task.Loader;
import dev.tidemark.desktop.task.Problem;
import dev.tidemark.desktop.text.Texts;
import dev.tidemark.desktop.ui.Banner;
import dev.tidemark.desktop.ui.Dialogs;
import dev.tidemark.desktop.ui.FormField;
import dev.tidemark.desktop.ui.Tone;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.data.Question;
import dev.tidemark.workbench.data.Quote;
import dev.tidemark.workbench.data.SaveFormat;
import dev.tidemark.workbench.data.TableData;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.Exports;
import dev.tidemark.workbench.text.Figures;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ComboBox;
import javafx.scene.control.TextField;
import javafx.stage.Stage;

/** Saves all the rows of a question as a file, once their cost is on show. Closing the dialog stops that. */
final class SaveController {
    /** Excel's, without the row of names. */
    private static final long MOST_SHEET_ROWS = 1_048_575;

    private final Stage dialog;
    private final ExportRef ref;
    private final Question question;
    private final TableData data;
    private final Background background;
    private final Dialogs dialogs;
    private final Loader<Quote> quote;
    private final Loader<Long> saved;

    @FXML
    private ComboBox<SaveFormat> saveFormat;

    @FXML
    private CheckBox flatten;

    @FXML
    private TextField saveFile;

    @FXML
    private Banner saveOutcome;

    @FXML
    private Button openSaved;

    @FXML
    private Button writeFile;

    SaveController(Stage dialog, ExportRef ref, Question question, Workspace workspace, Dialogs dialogs) {
        this.dialog = dialog;
        this.ref = ref;
        this.question = question;
        this.dialogs = dialogs;
        data = workspace.workbench().operations().tableData();
        background = workspace.background();
        quote = new Loader<>(background);
        saved = new Loader<>(background);
    }

    @FXML
    private void initialize() {
        saveFormat.getItems().setAll(SaveFormat.values());
        saveFormat.setConverter(Views.named(format -> Texts.of("save.format", format)));
        saveFormat.setValue(SaveFormat.usualIn(Locale.getDefault(Locale.Category.FORMAT)));
        String name = question instanceof Question.Rows rows ? rows.relation().name() : ref.name();
        saveFile.setText(System.getProperty("user.home") + File.separator + name + ".csv");
        Views.follow(saveFormat.valueProperty(), format -> {
            saveFile.setText(saveFile.getText().replaceFirst("(?i)\\.(csv|parquet)$", format.extension()));
            flatten.setSelected(format != SaveFormat.PARQUET);
            FormField.around(saveFormat).setHint(Texts.of("save.about", format));
        });
        saveOutcome.openLinksWith(dialogs::browse);
        Views.offer(
                writeFile,
                quote.value()
                        .isNotNull()
                        .and(saved.busy().not())
                        .and(saveFile.textProperty().isNotEmpty()),
                this::save);
        Views.showWhen(saved.value().isNotNull().and(saved.busy().not()), openSaved);
        Views.followAll(this::show, quote.busy(), saved.busy());
        dialog.setOnHidden(event -> List.of(quote, saved).forEach(Loader::cancel));
        quote.load(() -> data.quoteAll(ref, question));
    }

    @FXML
    private void chooseFile() {
        dialogs.chooseNewFile(text("save.title"))
                .map(Path::toString)
                .ifPresent(file -> saveFile.setText(
                        file.matches(".*\\.\\w+")
                                ? file
                                : file + saveFormat.getValue().extension()));
    }

    @FXML
    private void close() {
        dialog.close();
    }

    private void save() {
        String typed = saveFile.getText();
        background.start(
                () -> {
                    Path file = Exports.path(typed.strip());
                    return Map.entry(file, Files.exists(file));
                },
                found -> {
                    if (found.getValue()) {
                        dialogs.confirm(
                                Dialogs.Question.risky(
                                        "save.replace",
                                        String.valueOf(found.getKey().getFileName())),
                                () -> write(found.getKey()));
                    } else {
                        write(found.getKey());
                    }
                },
                saveOutcome::show);
    }

    private void write(Path file) {
        Quote all = requireNonNull(quote.value().get());
        SaveFormat format = saveFormat.getValue();
        boolean flattened = flatten.isSelected();
        openSaved.setOnAction(
                event -> dialogs.browse(file.resolveSibling("").toUri().toString()));
        saved.load(() -> data.save(all, file, format, flattened));
    }

    private void show() {
        Problem problem = quote.problem().get() == null
                ? saved.problem().get()
                : quote.problem().get();
        Quote all = quote.value().get();
        Long rows = saved.value().get();
        if (problem != null) {
            saveOutcome.show(problem);
        } else if (saved.busy().get() || all == null) {
            saveOutcome.show(Tone.ACTIVE, all == null ? text("save.quoting") : text("save.busy"), "");
        } else if (rows != null) {
            boolean tooMany = rows > MOST_SHEET_ROWS && saveFormat.getValue().isForSpreadsheets();
            saveOutcome.show(
                    tooMany ? Tone.WARNING : Tone.GOOD,
                    text("save.done", rows),
                    tooMany ? text("save.tooMany", MOST_SHEET_ROWS) : "");
        } else {
            saveOutcome.show(
                    Tone.INFO, all.isFree() ? text("save.free") : text("save.cost", Figures.cost(all.cost())), "");
        }
    }
}
