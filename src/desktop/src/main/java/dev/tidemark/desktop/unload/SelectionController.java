package dev.tidemark.desktop.unload;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.Objects.requireNonNullElse;

import dev.tidemark.desktop.text.Texts;
import dev.tidemark.desktop.ui.LoadingPane;
import dev.tidemark.desktop.ui.SearchField;
import dev.tidemark.desktop.ui.TableCells;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.discovery.Discovery;
import java.util.List;
import java.util.function.Consumer;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.Labeled;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.control.TextArea;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import org.controlsfx.control.SegmentedButton;

/** The middle of the dialog for a new unload: columns to tick, or a query. */
final class SelectionController {
    private final CatalogViewModel catalog;
    private final SelectionForm form;
    private final CheckBox all = new CheckBox();

    @FXML
    private SegmentedButton way;

    @FXML
    private Label tickedColumns;

    @FXML
    private SearchField columnSearch;

    @FXML
    private Node tableSide;

    @FXML
    private Node noTable;

    @FXML
    private Node columnArea;

    @FXML
    private LoadingPane columnsLoading;

    @FXML
    private TableView<Discovery.Column> columns;

    @FXML
    private TableColumn<Discovery.Column, Discovery.Column> tick;

    @FXML
    private TableColumn<Discovery.Column, String> columnName;

    @FXML
    private TableColumn<Discovery.Column, String> columnType;

    @FXML
    private Node filterRow;

    @FXML
    private TextField filter;

    @FXML
    private TextArea query;

    @FXML
    private Node scratchRow;

    @FXML
    private ComboBox<String> scratch;

    SelectionController(CatalogViewModel catalog, SelectionForm form) {
        this.catalog = catalog;
        this.form = form;
    }

    @FXML
    private void initialize() {
        BooleanBinding hasTable = catalog.table().isNotNull();
        Views.choose(form.byQuery(), List.of(false, true), way);
        Views.showWhen(form.byQuery(), query);
        Views.showWhen(form.byQuery().not(), tableSide);
        Views.showWhen(hasTable.not(), noTable);
        Views.showWhen(hasTable, columnArea);
        Views.showWhen(hasTable.and(form.byQuery().not()), filterRow);
        BooleanBinding ticking =
                catalog.columns().value().isNotNull().and(form.byQuery().not());
        tickedColumns.visibleProperty().bind(ticking);
        columnSearch.visibleProperty().bind(ticking);
        filter.textProperty().bindBidirectional(form.filter());
        query.textProperty().bindBidirectional(form.query());
        Views.showWhen(form.needsScratch(), scratchRow);
        Views.follow(catalog.datasets().value(), found -> {
            String chosen = form.scratch().get();
            scratch.getItems().setAll(requireNonNullElse(found, List.of()));
            scratch.setValue(chosen);
        });
        scratch.setOnAction(event -> form.scratch().set(scratch.getValue()));

        columnSearch.leadsTo(columns);
        columnsLoading.standIn(columns, catalog.columns(), catalog::listColumns);
        columns.setColumnResizePolicy(TableView.CONSTRAINED_RESIZE_POLICY_FLEX_LAST_COLUMN);
        TableCells.painted(tick, this::tickCell);
        TableCells.words(columnName, Discovery.Column::name);
        TableCells.words(
                columnType, column -> column.mode().equals("REPEATED") ? "REPEATED " + column.type() : column.type());
        tick.setGraphic(all);
        all.setId("tickAll");
        all.setAccessibleText(text("unload.tickAll"));
        all.setOnAction(event -> {
            form.toggle(List.copyOf(columns.getItems()));
            showTicks();
        });
        columns.setOnKeyPressed(event -> {
            if (event.getCode() == KeyCode.SPACE && !all.isFocused()) {
                form.toggle(List.copyOf(columns.getSelectionModel().getSelectedItems()));
            }
        });
        catalog.table().addListener((observable, before, now) -> columnSearch.clear());
        Views.followAll(this::showColumns, catalog.columns().value(), columnSearch.textProperty());
        form.unticked().addListener((observable, before, now) -> showTicks());
    }

    private void showColumns() {
        columns.getItems()
                .setAll(everyColumn().stream()
                        .filter(column -> Texts.matches(column.name(), columnSearch.getText()))
                        .toList());
        showTicks();
    }

    /** The box in the header stands for the columns that the search finds. */
    private void showTicks() {
        long ticked = columns.getItems().stream().filter(this::isTicked).count();
        all.setSelected(ticked == columns.getItems().size());
        all.setIndeterminate(ticked > 0 && !all.isSelected());
        tickedColumns.setText(
                text("unload.ticked", form.ticked().size(), everyColumn().size()));
    }

    private Consumer<Discovery.Column> tickCell(Labeled cell) {
        CheckBox box = new CheckBox();
        ObjectProperty<Discovery.Column> shown = new SimpleObjectProperty<>();
        box.setFocusTraversable(false);
        box.setOnAction(event -> form.toggle(List.of(shown.get())));
        Views.followAll(() -> box.setSelected(shown.get() != null && isTicked(shown.get())), shown, form.unticked());
        return column -> {
            cell.setGraphic(box);
            box.setAccessibleText(column.name());
            shown.set(column);
        };
    }

    private boolean isTicked(Discovery.Column column) {
        return !form.unticked().get().contains(column.name());
    }

    private List<Discovery.Column> everyColumn() {
        return requireNonNullElse(catalog.columns().value().get(), List.of());
    }
}
