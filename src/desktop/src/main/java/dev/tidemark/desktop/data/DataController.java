package dev.tidemark.desktop.data;

import static java.util.Objects.requireNonNullElse;

import dev.tidemark.desktop.ui.LoadingPane;
import dev.tidemark.desktop.ui.SearchField;
import dev.tidemark.desktop.ui.TableCells;
import dev.tidemark.desktop.ui.Views;
import java.util.List;
import javafx.beans.binding.BooleanBinding;
import javafx.css.PseudoClass;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ListView;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import org.controlsfx.control.SegmentedButton;

/** The Data tab. */
public final class DataController {
    private static final PseudoClass ABSENT = PseudoClass.getPseudoClass("absent");
    private static final int LONGEST_TEXT = 300;

    private final DataViewModel model;

    @FXML
    private SegmentedButton origin;

    @FXML
    private SearchField columnSearch;

    @FXML
    private Label dataSummary;

    @FXML
    private Button reloadTable;

    @FXML
    private LoadingPane sampleLoading;

    @FXML
    private LoadingPane tableLoading;

    @FXML
    private Node data;

    @FXML
    private TableView<Grid.Row> grid;

    @FXML
    private SegmentedButton side;

    @FXML
    private ListView<String> json;

    public DataController(DataViewModel model) {
        this.model = model;
    }

    @FXML
    private void initialize() {
        BooleanBinding ofTable = model.origin().isEqualTo(DataViewModel.Origin.TABLE);
        Views.choose(model.origin(), List.of(DataViewModel.Origin.values()), origin);
        Views.choose(model.showsDocument(), List.of(true, false), side);
        side.getButtons().get(0).disableProperty().bind(ofTable);
        sampleLoading.standIn(data, model.previews().current(), model.previews()::refresh);
        tableLoading.standIn(data, model.grid(), model::load);
        BooleanBinding previewMissing =
                ofTable.not().and(model.previews().current().value().isNull());
        Views.showWhen(previewMissing, sampleLoading);
        Views.showWhen(previewMissing.not().and(model.grid().value().isNull()), tableLoading);
        Views.showWhen(model.grid().value().isNotNull(), dataSummary);
        Views.showWhen(ofTable, reloadTable);
        reloadTable.setOnAction(event -> model.load());
        model.search().bind(columnSearch.textProperty());
        dataSummary.textProperty().bind(model.summary());
        model.chosen().bind(grid.getSelectionModel().selectedItemProperty());
        Views.follow(
                model.columns(),
                names -> grid.getColumns()
                        .setAll(names.stream().map(this::column).toList()));
        Views.follow(model.grid().value().map(Grid::rows).orElse(List.of()), rows -> {
            grid.getItems().setAll(rows);
            grid.getSelectionModel().selectFirst();
        });
        Views.follow(
                model.detail(),
                lines -> json.getItems()
                        .setAll(lines.stream().map(DataController::shortened).toList()));
    }

    @FXML
    private void copy() {
        Views.copy(String.join("\n", model.detail().getValue()));
    }

    private TableColumn<Grid.Row, Grid.Row> column(String name) {
        TableColumn<Grid.Row, Grid.Row> column = new TableColumn<>(name);
        int widest = model.grid().value().get().rows().stream()
                .limit(10)
                .mapToInt(row -> requireNonNullElse(row.cell(name), "NULL").length())
                .reduce(name.length(), Math::max);
        column.setPrefWidth(24 + 7.6 * Math.min(28, widest));
        column.setSortable(false);
        TableCells.painted(column, cell -> row -> {
            String value = row.cell(name);
            cell.setText(value == null ? "NULL" : shortened(value).replace('\n', '↵'));
            cell.pseudoClassStateChanged(ABSENT, value == null);
        });
        return column;
    }

    private static String shortened(String text) {
        return text.length() > LONGEST_TEXT ? text.substring(0, LONGEST_TEXT) + "…" : text;
    }
}
