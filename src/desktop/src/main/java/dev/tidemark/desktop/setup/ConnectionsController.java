package dev.tidemark.desktop.setup;

import static java.util.stream.Collectors.joining;

import dev.tidemark.desktop.model.ConnectionList;
import dev.tidemark.desktop.ui.TableCells;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.connections.Connection;
import java.util.List;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.value.ChangeListener;
import javafx.beans.value.ObservableValue;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.stage.Stage;

/** The list of all connections, destinations too. */
final class ConnectionsController {
    private final Stage dialog;
    private final ObservableValue<List<Connection>> all;
    private final ChangeListener<List<Connection>> listener = (observable, before, now) -> show();
    private final Setup setup;

    @FXML
    private TableView<Connection> connections;

    @FXML
    private TableColumn<Connection, String> connectionName;

    @FXML
    private TableColumn<Connection, String> connectionType;

    @FXML
    private TableColumn<Connection, String> connectionPlace;

    @FXML
    private Button editConnection;

    @FXML
    private Button removeConnection;

    ConnectionsController(Stage dialog, ConnectionList list, Setup setup) {
        this.dialog = dialog;
        this.setup = setup;
        all = list.all();
    }

    @FXML
    private void initialize() {
        connections.setColumnResizePolicy(TableView.CONSTRAINED_RESIZE_POLICY_FLEX_LAST_COLUMN);
        TableCells.words(connectionName, Connection::name);
        TableCells.words(connectionType, connection -> connection.type().label());
        TableCells.words(connectionPlace, ConnectionsController::place);
        ReadOnlyObjectProperty<Connection> chosen =
                connections.getSelectionModel().selectedItemProperty();
        Views.offer(editConnection, chosen.isNotNull(), () -> setup.edit(chosen.get()));
        Views.offer(removeConnection, chosen.isNotNull(), () -> setup.remove(chosen.get()));
        all.addListener(listener);
        dialog.setOnHidden(event -> all.removeListener(listener));
        show();
    }

    @FXML
    private void add() {
        setup.addSource();
    }

    @FXML
    private void close() {
        dialog.close();
    }

    private void show() {
        connections.getItems().setAll(all.getValue());
        connections.getSelectionModel().selectFirst();
    }

    /** A form first asks where the data is. */
    private static String place(Connection connection) {
        return connection.type().form().stream()
                .takeWhile(item -> !item.isOfLogin() && !item.isSecret())
                .map(item -> connection.setting(item.key()))
                .filter(value -> !value.isEmpty())
                // An address that was written into the file by hand may hold a password.
                .map(value -> value.replaceAll("//[^/]*@", "//"))
                .collect(joining(" · "));
    }
}
