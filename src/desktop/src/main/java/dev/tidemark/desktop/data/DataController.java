package dev.tidemark.desktop.data;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.api.Remedy;
import dev.tidemark.desktop.data.DataViewModel.Mode;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.task.Loader;
import dev.tidemark.desktop.text.Texts;
import dev.tidemark.desktop.ui.Banner;
import dev.tidemark.desktop.ui.Dialogs;
import dev.tidemark.desktop.ui.EmptyState;
import dev.tidemark.desktop.ui.LoadingPane;
import dev.tidemark.desktop.ui.SearchField;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.data.Quote;
import dev.tidemark.workbench.data.Relation;
import dev.tidemark.workbench.text.Figures;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.beans.binding.BooleanBinding;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.TextArea;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCombination;
import org.controlsfx.control.SegmentedButton;

/** The Data tab. */
public final class DataController {
    private static final KeyCombination RUN = KeyCombination.valueOf("Shortcut+Enter");

    private final DataViewModel model;
    private final Workspace workspace;
    private final Dialogs dialogs;
    private final Consumer<Remedy> remedies;

    @FXML
    private Node data;

    @FXML
    private SegmentedButton dataMode;

    @FXML
    private ComboBox<Relation> relation;

    @FXML
    private Button saveRows;

    @FXML
    private SearchField valueSearch;

    @FXML
    private TextField condition;

    @FXML
    private SearchField documentId;

    @FXML
    private TextArea sql;

    @FXML
    private Button ask;

    @FXML
    private Button stopAsking;

    @FXML
    private Banner dataProblem;

    @FXML
    private LoadingPane sampleLoading;

    @FXML
    private GridView rows;

    @FXML
    private Label dataSummary;

    @FXML
    private Label columnNote;

    @FXML
    private SearchField columnSearch;

    public DataController(DataViewModel model, Workspace workspace, Dialogs dialogs, Consumer<Remedy> remedies) {
        this.model = model;
        this.workspace = workspace;
        this.dialogs = dialogs;
        this.remedies = remedies;
    }

    @FXML
    private void initialize() {
        Asking asking = model.asking();
        BooleanBinding sampling = in(Mode.SAMPLE);
        Views.choose(model.mode(), List.of(Mode.values()), dataMode);
        showInputs();
        dataProblem.applyRemediesWith(remedies);
        dataProblem.openLinksWith(dialogs::browse);
        Views.followAll(
                this::showProblem,
                model.mode(),
                model.catalog().problem(),
                asking.quote().problem(),
                asking.shown().problem());

        sampleLoading.standIn(rows, model.previews().current(), model.previews()::refresh);
        sampleLoading.applyRemediesWith(remedies);
        BooleanBinding previewMissing =
                sampling.and(model.previews().current().value().isNull());
        Views.showWhen(previewMissing, sampleLoading);
        Views.showWhen(previewMissing.not(), rows);
        rows.formatOn(workspace.background());
        rows.offer(
                        text("data.versions.show"),
                        row -> Stream.of("_key", "document_name", "_id")
                                .map(row::cell)
                                .filter(Objects::nonNull)
                                .findFirst()
                                .ifPresent(model::lookUp))
                .visibleProperty()
                .bind(in(Mode.VERSIONS).not());
        columnNote.textProperty().bind(rows.columnNote());
        Views.followAll(this::showRows, asking.shown().value(), model.sample().value(), columnSearch.textProperty());
        model.search().addListener((observable, before, now) -> {
            if (sampling.get()) {
                showRows();
            }
        });
        Views.followAll(
                this::showState,
                model.mode(),
                model.relation(),
                model.catalog().busy(),
                model.sample().value(),
                asking.quote().value(),
                asking.quote().busy(),
                asking.shown().busy(),
                asking.shown().value());

        Views.showWhen(sampling.not(), saveRows);
        Views.showWhen(asking.shown().busy(), stopAsking);
        Views.showWhen(sampling.or(asking.shown().busy()).not(), ask);
        model.inSight().bind(data.sceneProperty().isNotNull());
    }

    @FXML
    private void ask() {
        model.go();
    }

    @FXML
    private void stop() {
        model.asking().clear();
    }

    @FXML
    private void save() {
        model.question()
                .ifPresent(question -> dialogs.open(
                        text("save.title"),
                        "save",
                        dialog -> new SaveController(dialog, model.ref(), question, workspace, dialogs)));
    }

    private void showInputs() {
        relation.setConverter(Views.named(
                each -> each.kind() == Relation.Kind.VIEW ? each.name() : Texts.of("data.relation", each.kind())));
        Views.followAll(
                () -> {
                    DataViewModel.Catalog found = model.catalog().value().get();
                    List<Relation> all = found == null ? List.of() : found.relations();
                    if (!all.equals(relation.getItems())) {
                        relation.getItems().setAll(all);
                    }
                    relation.setValue(model.relation().get());
                },
                model.catalog().value(),
                model.relation());
        relation.valueProperty().addListener((observable, before, now) -> {
            if (now != null) {
                model.relation().set(now);
            }
        });
        valueSearch.textProperty().bindBidirectional(model.search());
        condition.textProperty().bindBidirectional(model.condition());
        documentId.textProperty().bindBidirectional(model.id());
        sql.textProperty().bindBidirectional(model.sql());
        sql.setOnKeyPressed(event -> {
            if (RUN.match(event)) {
                model.go();
            }
        });
        Views.showWhen(in(Mode.ROWS).and(model.relation().isNotNull()), relation);
        Views.showWhen(in(Mode.ROWS), condition);
        Views.showWhen(in(Mode.ROWS).or(in(Mode.SAMPLE)), valueSearch);
        Views.showWhen(in(Mode.VERSIONS), documentId);
        Views.showWhen(in(Mode.SQL), sql);
    }

    private void showRows() {
        Asking.Shown shown = model.asking().shown().value().get();
        Grid sample = model.sample().value().get();
        Grid grid = sample != null ? sample.matching(model.search().get()) : shown != null ? shown.grid() : Grid.EMPTY;
        rows.show(grid, Texts.of("data.detail", model.mode().get()), columnSearch.getText());
        dataSummary.setText(
                sample != null ? text("data.rows.sample", grid.rows().size()) : shown != null ? shown.summary() : "");
    }

    private void showState() {
        Vacancy vacancy = Vacancy.of(model);
        rows.whenEmpty(new EmptyState(vacancy.icon(), vacancy.title(), vacancy.advice()));
        Quote quote = model.asking().quote().value().get();
        boolean priced = quote != null && !quote.isFree();
        ask.setText(
                quote != null && priced
                        ? text("data.ask.priced", Figures.dollars(quote.cost().dollars()))
                        : model.isBilled() ? text("data.ask.estimate") : text("data.ask"));
        ask.getStyleClass().remove("accent");
        if (priced) {
            ask.getStyleClass().add("accent");
        }
        saveRows.setDisable(model.question().isEmpty());
    }

    private void showProblem() {
        dataProblem.show(Stream.<Loader<?>>of(
                        model.catalog(), model.asking().quote(), model.asking().shown())
                .map(loader -> loader.problem().get())
                .filter(problem -> problem != null && model.mode().get() != Mode.SAMPLE)
                .findFirst()
                .orElse(null));
    }

    private BooleanBinding in(Mode mode) {
        return model.mode().isEqualTo(mode);
    }
}
