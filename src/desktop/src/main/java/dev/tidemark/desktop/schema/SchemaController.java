package dev.tidemark.desktop.schema;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.api.Remedy;
import dev.tidemark.api.Warning;
import dev.tidemark.desktop.task.Problem;
import dev.tidemark.desktop.ui.Banner;
import dev.tidemark.desktop.ui.LoadingPane;
import dev.tidemark.desktop.ui.SearchField;
import dev.tidemark.desktop.ui.TableCells;
import dev.tidemark.desktop.ui.Tone;
import dev.tidemark.desktop.ui.Views;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.ReadOnlyStringWrapper;
import javafx.beans.value.ObservableValue;
import javafx.collections.FXCollections;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TreeItem;
import javafx.scene.control.TreeTableColumn;
import javafx.scene.control.TreeTableView;
import javafx.scene.control.cell.ComboBoxTreeTableCell;
import javafx.scene.control.cell.TextFieldTreeTableCell;
import org.jspecify.annotations.Nullable;

/** The Schema tab. */
public final class SchemaController {
    private final SchemaViewModel model;
    private final Consumer<Remedy> remedies;
    private final Consumer<String> viewer;
    private final Runnable eraser;

    @FXML
    private LoadingPane schemaLoading;

    @FXML
    private Node schema;

    @FXML
    private SearchField fieldSearch;

    @FXML
    private Label schemaSummary;

    @FXML
    private Label schemaSampled;

    @FXML
    private Banner schemaProblem;

    @FXML
    private Label schemaSample;

    @FXML
    private Node viewNews;

    @FXML
    private Banner viewOutcome;

    @FXML
    private Button showView;

    @FXML
    private Button exclude;

    @FXML
    private Button hash;

    @FXML
    private Button rename;

    @FXML
    private Button retype;

    @FXML
    private Button makeView;

    @FXML
    private Button reset;

    @FXML
    private TreeTableView<SchemaField> fields;

    @FXML
    private TreeTableColumn<SchemaField, SchemaField> source;

    @FXML
    private TreeTableColumn<SchemaField, String> name;

    @FXML
    private TreeTableColumn<SchemaField, String> type;

    @FXML
    private TreeTableColumn<SchemaField, SchemaField> filled;

    @FXML
    private TreeTableColumn<SchemaField, SchemaField> examples;

    @FXML
    private TreeTableColumn<SchemaField, SchemaField> misfits;

    @FXML
    private TreeTableColumn<SchemaField, SchemaField> change;

    /** @param viewer shows the rows of a view */
    public SchemaController(
            SchemaViewModel model, Consumer<Remedy> remedies, Consumer<String> viewer, Runnable eraser) {
        this.viewer = viewer;
        this.eraser = eraser;
        this.remedies = remedies;
        this.model = model;
    }

    @FXML
    private void initialize() {
        schemaLoading.standIn(schema, model.previews().current(), model.previews()::refresh);
        Views.showWhen(model.hasColumns(), schema);
        Views.showWhen(model.hasColumns().not(), schemaLoading);
        model.search().bind(fieldSearch.textProperty());
        schemaSummary.textProperty().bind(model.summary());
        Views.showWhen(model.typesFromSample(), schemaSampled);
        schemaSample.textProperty().bind(model.sampleNote());
        fieldSearch.leadsTo(fields);
        Views.follow(model.problem(), this::showProblem);
        Views.showWhen(viewOutcome.visibleProperty(), viewNews);
        Views.followAll(this::showView, model.view().value(), model.view().problem());
        schemaProblem.applyRemediesWith(remedies);
        schemaLoading.applyRemediesWith(remedies);
        layOutColumns();
        fields.setRoot(new TreeItem<>());
        Views.follow(model.tree(), tree -> show());
        fields.editingCellProperty().addListener((observable, before, now) -> Platform.runLater(this::show));

        ObservableValue<SchemaField> chosen =
                fields.getSelectionModel().selectedItemProperty().map(TreeItem::getValue);
        Predicate<SchemaField> exported = field -> !field.has(SchemaField.Rule.EXCLUDED);
        offer(exclude, chosen, field -> true, model::toggleExcluded);
        offer(hash, chosen, exported, model::toggleHashed);
        offer(rename, chosen, exported, field -> edit(name));
        offer(retype, chosen, exported, field -> edit(type));
        offer(makeView, chosen, SchemaField::canHaveView, model::toggleView);
        offer(reset, chosen, field -> !field.rules().isEmpty(), model::reset);
        exclude.textProperty()
                .bind(chosen.map(field -> exported.test(field) ? null : text("schema.include"))
                        .orElse(exclude.getText()));
        hash.textProperty()
                .bind(chosen.map(field -> field.has(SchemaField.Rule.HASHED) ? text("schema.unhash") : null)
                        .orElse(hash.getText()));
        makeView.textProperty()
                .bind(chosen.map(field -> field.has(SchemaField.Rule.VIEWED) ? text("schema.dropView") : null)
                        .orElse(makeView.getText()));
    }

    @FXML
    private void erase() {
        eraser.run();
    }

    /** A change that waits for its migration is the usual way, and no failure. */
    private void showProblem(@Nullable Problem problem) {
        if (problem != null && problem.remedies().contains(Remedy.MIGRATE)) {
            schemaProblem.show(Tone.WARNING, problem.cause(), problem.remedy(), problem.remedies());
        } else {
            schemaProblem.show(problem);
        }
    }

    private void showView() {
        SchemaViewModel.MadeView made = model.view().value().get();
        String name = made == null ? null : made.name();
        showView.setVisible(name != null);
        showView.setManaged(name != null);
        if (made == null) {
            viewOutcome.show(model.view().problem().get());
        } else if (name != null) {
            viewOutcome.show(
                    Tone.GOOD, text("schema.view.made", name), String.join(" ", Warning.messages(made.warnings())));
            showView.setOnAction(event -> viewer.accept(name));
        } else {
            viewOutcome.show(
                    made.warnings().isEmpty() ? Tone.INFO : Tone.WARNING,
                    text("schema.view.later"),
                    String.join(" ", Warning.messages(made.warnings())));
        }
    }

    private void layOutColumns() {
        fields.setColumnResizePolicy(TreeTableView.CONSTRAINED_RESIZE_POLICY_SUBSEQUENT_COLUMNS);
        TableCells.painted(source, ReadOnlyObjectWrapper::new, FieldCells::source);
        TableCells.painted(filled, ReadOnlyObjectWrapper::new, FieldCells::filled);
        TableCells.painted(examples, ReadOnlyObjectWrapper::new, FieldCells::examples);
        TableCells.painted(misfits, ReadOnlyObjectWrapper::new, FieldCells::misfits);
        TableCells.painted(change, ReadOnlyObjectWrapper::new, FieldCells::change);
        name.setCellValueFactory(
                cell -> new ReadOnlyStringWrapper(cell.getValue().getValue().name()));
        name.setCellFactory(TextFieldTreeTableCell.forTreeTableColumn());
        name.setOnEditCommit(event -> model.rename(event.getRowValue().getValue(), event.getNewValue()));
        type.setCellValueFactory(
                cell -> new ReadOnlyStringWrapper(cell.getValue().getValue().type()));
        type.setCellFactory(
                ComboBoxTreeTableCell.forTreeTableColumn(FXCollections.observableList(SchemaViewModel.TYPES)));
        type.setOnEditCommit(event -> model.retype(event.getRowValue().getValue(), event.getNewValue()));
    }

    /** A preview that arrives while a name is being typed waits, or it would take the editor away. */
    private void show() {
        List<TreeItem<SchemaField>> tree = model.tree().get();
        boolean editing = fields.getEditingCell() != null && !tree.isEmpty();
        if (editing || tree.equals(fields.getRoot().getChildren())) {
            return;
        }
        fields.edit(-1, null);
        TreeItem<SchemaField> before = fields.getSelectionModel().getSelectedItem();
        fields.getSelectionModel().clearSelection();
        fields.getRoot().getChildren().setAll(tree);
        if (before != null) {
            tree.stream()
                    .flatMap(SchemaController::withDescendants)
                    .filter(item ->
                            item.getValue().source().equals(before.getValue().source()))
                    .findFirst()
                    .ifPresent(fields.getSelectionModel()::select);
        }
    }

    private void edit(TreeTableColumn<SchemaField, String> column) {
        fields.edit(fields.getSelectionModel().getSelectedIndex(), column);
    }

    private static Stream<TreeItem<SchemaField>> withDescendants(TreeItem<SchemaField> item) {
        return Stream.concat(Stream.of(item), item.getChildren().stream().flatMap(SchemaController::withDescendants));
    }

    private static void offer(
            Button button,
            ObservableValue<SchemaField> chosen,
            Predicate<SchemaField> possible,
            Consumer<SchemaField> action) {
        button.disableProperty().bind(chosen.map(possible.negate()::test).orElse(true));
        button.setOnAction(event -> action.accept(chosen.getValue()));
    }
}
