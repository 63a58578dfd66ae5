package dev.tidemark.desktop.setup;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.Objects.requireNonNullElse;

import dev.tidemark.desktop.ui.Banner;
import dev.tidemark.desktop.ui.TableCells;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.discovery.CursorAdvice;
import dev.tidemark.workbench.form.Forms;
import java.util.function.Consumer;
import javafx.beans.binding.Bindings;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.Labeled;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.control.TextField;
import javafx.stage.Stage;
import org.jspecify.annotations.Nullable;

/** The dialog that turns ticked sources into exports. */
final class NewExportsController {
    private final Stage dialog;
    private final NewExportsViewModel model;
    private final Setup setup;
    private final Runnable created;

    @FXML
    private Label createTitle;

    @FXML
    private TableView<Candidate> candidates;

    @FXML
    private TableColumn<Candidate, String> entry;

    @FXML
    private TableColumn<Candidate, Candidate> cursor;

    @FXML
    private TableColumn<Candidate, String> remark;

    @FXML
    private ComboBox<Connection> destination;

    @FXML
    private ComboBox<String> newMode;

    @FXML
    private TextField newStaging;

    @FXML
    private Banner createProblem;

    @FXML
    private Label narrowed;

    @FXML
    private Button sampleAgain;

    @FXML
    private Button create;

    @FXML
    private Button createAndRun;

    NewExportsController(Stage dialog, NewExportsViewModel model, Setup setup, Runnable created) {
        this.dialog = dialog;
        this.model = model;
        this.setup = setup;
        this.created = created;
    }

    @FXML
    private void initialize() {
        createTitle.setText(dialog.getTitle());
        dialog.setOnHidden(event -> model.leave());
        candidates.setColumnResizePolicy(TableView.CONSTRAINED_RESIZE_POLICY_FLEX_LAST_COLUMN);
        candidates.getItems().setAll(model.candidates());
        TableCells.words(entry, candidate -> candidate.pick().entry());
        TableCells.painted(cursor, CursorChoice::new);
        remark.setCellValueFactory(cell -> remark(cell.getValue()));
        TableCells.showInFull(remark);

        destination.setItems(model.destinations());
        destination.setConverter(Views.named(connection -> text(
                "create.destination.item", connection.name(), connection.type().label())));
        destination.valueProperty().bindBidirectional(model.destination());
        Views.choose(model.mode(), Forms.modes(), newMode);
        model.staging().bind(newStaging.textProperty());
        Views.follow(model.problem(), createProblem::show);
        Candidate first = model.candidates().get(0);
        Views.showText(narrowed, first.cursor().map(chosen -> first.narrowed()));
        Views.showWhen(model.canSampleAgain(), sampleAgain);
        sampleAgain.setOnAction(event -> model.sample());
        Views.offer(create, model.ready(), () -> create(false));
        Views.offer(createAndRun, model.ready(), () -> create(true));
    }

    @FXML
    private void addDestination() {
        setup.addDestination();
    }

    @FXML
    private void cancel() {
        dialog.close();
    }

    private void create(boolean run) {
        model.create(run, existing -> {
            dialog.close();
            created.run();
            if (!existing.isEmpty()) {
                setup.reportExisting(existing, run);
            }
        });
    }

    private ObservableValue<String> remark(Candidate candidate) {
        return Bindings.createStringBinding(
                () -> {
                    if (candidate.advice().get() == null) {
                        return model.problem().get() == null ? text("create.sampling") : "";
                    }
                    return requireNonNullElse(
                            candidate.warning(),
                            text(candidate.cursor().get().isEmpty() ? "create.fullScan" : "create.incremental"));
                },
                candidate.advice(),
                candidate.cursor(),
                model.problem());
    }

    /** Fills a cell with the cursors of whichever row it shows. */
    private static final class CursorChoice implements Consumer<Candidate> {
        private final Labeled cell;
        private final ComboBox<String> box = new ComboBox<>();
        private final ObjectProperty<@Nullable Candidate> shown = new SimpleObjectProperty<>();
        private final ObservableValue<CursorAdvice> advice = shown.flatMap(Candidate::advice);
        private boolean filling;

        CursorChoice(Labeled cell) {
            this.cell = cell;
            box.setMaxWidth(Double.MAX_VALUE);
            box.setConverter(Views.named(field -> field.isEmpty() ? text("create.noCursor") : field));
            box.valueProperty().addListener((observable, before, now) -> {
                if (!filling && now != null) {
                    shown.get().cursor().set(now);
                }
            });
            advice.addListener((observable, before, now) -> fill());
        }

        @Override
        public void accept(Candidate candidate) {
            shown.set(candidate);
            fill();
            box.setAccessibleText(text("create.cursorOf", candidate.pick().entry()));
            cell.setGraphic(box);
        }

        private void fill() {
            filling = true;
            box.setVisible(shown.get().advice().get() != null);
            box.getItems().setAll(shown.get().cursors());
            box.setValue(shown.get().cursor().get());
            filling = false;
        }
    }
}
