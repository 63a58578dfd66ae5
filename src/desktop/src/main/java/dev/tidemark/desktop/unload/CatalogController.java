package dev.tidemark.desktop.unload;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.Objects.requireNonNullElse;

import dev.tidemark.desktop.task.Problem;
import dev.tidemark.desktop.text.Texts;
import dev.tidemark.desktop.ui.Banner;
import dev.tidemark.desktop.ui.SearchField;
import dev.tidemark.desktop.ui.TableCells;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.discovery.Discovery;
import dev.tidemark.workbench.text.Figures;
import java.util.List;
import javafx.fxml.FXML;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import org.jspecify.annotations.Nullable;

/** The left side of the dialog for a new unload: connections, datasets and tables. */
final class CatalogController {
    private final CatalogViewModel model;
    private final Runnable addConnection;
    private boolean showing;

    @FXML
    private ComboBox<Connection> bigQuery;

    @FXML
    private ComboBox<String> dataset;

    @FXML
    private SearchField tableSearch;

    @FXML
    private ListView<Discovery.Table> tables;

    @FXML
    private Label noTables;

    @FXML
    private Node catalogTrouble;

    @FXML
    private Banner catalogProblem;

    CatalogController(CatalogViewModel model, Runnable addConnection) {
        this.model = model;
        this.addConnection = addConnection;
    }

    @FXML
    private void initialize() {
        bigQuery.setItems(model.connections());
        bigQuery.setConverter(Views.named(Connection::name));
        bigQuery.valueProperty().bindBidirectional(model.connection());
        Views.follow(
                model.datasets().value(), found -> dataset.getItems().setAll(requireNonNullElse(found, List.of())));
        dataset.valueProperty().bindBidirectional(model.dataset());
        dataset.disableProperty().bind(model.datasets().value().isNull());

        tableSearch.leadsTo(tables);
        tables.setCellFactory(view -> new Entry());
        tables.getSelectionModel().selectedItemProperty().addListener((observable, before, now) -> {
            if (now != null && !showing) {
                model.table().set(now);
            }
        });
        Views.followAll(
                this::showTables,
                tableSearch.textProperty(),
                model.connection(),
                model.datasets().busy(),
                model.tables().busy(),
                model.tables().value());
    }

    @FXML
    private void addConnection() {
        addConnection.run();
    }

    @FXML
    private void retry() {
        model.retry();
    }

    /** The chosen table stays chosen while a search hides it. */
    private void showTables() {
        List<Discovery.Table> all = requireNonNullElse(model.tables().value().get(), List.of());
        showing = true;
        tables.getItems()
                .setAll(all.stream()
                        .filter(table -> Texts.matches(table.name(), tableSearch.getText()))
                        .toList());
        tables.getSelectionModel()
                .select(tables.getItems().indexOf(model.table().get()));
        showing = false;

        Problem problem = model.datasets().problem().get() == null
                ? model.tables().problem().get()
                : model.datasets().problem().get();
        catalogProblem.show(problem);
        catalogTrouble.setVisible(problem != null);
        tables.setVisible(problem == null);
        if (model.connection().get() == null) {
            noTables.setText(text("unload.needs.connection"));
        } else if (model.datasets().busy().get() || model.tables().busy().get()) {
            noTables.setText(text("sources.loading"));
        } else {
            noTables.setText(all.isEmpty() ? text("unload.noTables") : text("sources.noMatch"));
        }
    }

    private static final class Entry extends ListCell<Discovery.Table> {
        private final Label name = new Label();
        private final Label size = new Label();
        private final HBox line = new HBox(8, name, size);

        Entry() {
            line.setAlignment(Pos.CENTER_LEFT);
            name.setMaxWidth(Double.MAX_VALUE);
            HBox.setHgrow(name, Priority.ALWAYS);
            size.getStyleClass().add("caption");
            size.setMinWidth(USE_PREF_SIZE);
            setPrefWidth(0);
        }

        @Override
        protected void updateItem(Discovery.@Nullable Table table, boolean empty) {
            super.updateItem(table, empty);
            setGraphic(table == null ? null : line);
            if (table != null) {
                TableCells.setLongText(name, table.name());
                size.setText(table.rows() == null ? table.kind() : Figures.shortNumber(table.rows()));
                setAccessibleText(name.getText() + ", " + size.getText());
            }
        }
    }
}
