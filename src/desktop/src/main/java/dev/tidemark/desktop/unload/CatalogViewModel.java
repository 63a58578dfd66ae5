package dev.tidemark.desktop.unload;

import dev.tidemark.desktop.model.ConnectionList;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.task.Loader;
import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.discovery.Discovery;
import java.util.List;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ChangeListener;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import org.jspecify.annotations.Nullable;

/** The way to a table: a BigQuery connection, one of its datasets, one of its tables. Each choice lists the next. */
final class CatalogViewModel {
    private final Discovery discovery;
    private final ConnectionList saved;
    private final ChangeListener<List<Connection>> listener = (observable, before, now) -> showConnections(now);
    private final ObservableList<Connection> connections = FXCollections.observableArrayList();
    private final ObjectProperty<@Nullable Connection> connection = new SimpleObjectProperty<>();
    private final ObjectProperty<@Nullable String> dataset = new SimpleObjectProperty<>();
    private final ObjectProperty<Discovery.@Nullable Table> table = new SimpleObjectProperty<>();
    private final Loader<List<String>> datasets;
    private final Loader<List<Discovery.Table>> tables;
    private final Loader<List<Discovery.Column>> columns;

    CatalogViewModel(Workspace workspace) {
        discovery = workspace.workbench().discovery();
        saved = workspace.connections();
        datasets = new Loader<>(workspace.background());
        tables = new Loader<>(workspace.background());
        columns = new Loader<>(workspace.background());
        connection.addListener((observable, before, now) -> listDatasets());
        dataset.addListener((observable, before, now) -> listTables());
        table.addListener((observable, before, now) -> listColumns());
        saved.all().addListener(listener);
        showConnections(saved.all().get());
    }

    ObservableList<Connection> connections() {
        return connections;
    }

    ObjectProperty<@Nullable Connection> connection() {
        return connection;
    }

    ObjectProperty<@Nullable String> dataset() {
        return dataset;
    }

    ObjectProperty<Discovery.@Nullable Table> table() {
        return table;
    }

    Loader<List<String>> datasets() {
        return datasets;
    }

    Loader<List<Discovery.Table>> tables() {
        return tables;
    }

    Loader<List<Discovery.Column>> columns() {
        return columns;
    }

    /** Lists what is missing on the way to the tables. */
    void retry() {
        if (dataset.get() == null) {
            listDatasets();
        } else {
            listTables();
        }
    }

    void listColumns() {
        Connection server = connection.get();
        String parent = dataset.get();
        Discovery.Table chosen = table.get();
        columns.show(null);
        if (server != null && parent != null && chosen != null) {
            columns.load(() -> discovery.columns(server, parent, chosen.name()));
        }
    }

    void leave() {
        saved.all().removeListener(listener);
        List.of(datasets, tables, columns).forEach(Loader::cancel);
    }

    private void listDatasets() {
        Connection server = connection.get();
        dataset.set(null);
        datasets.show(null);
        if (server != null) {
            datasets.load(
                    () -> discovery.datasets(server),
                    found -> dataset.set(
                            found.isEmpty() ? null : found.get(Math.max(0, found.indexOf(server.setting("dataset"))))));
        }
    }

    private void listTables() {
        Connection server = connection.get();
        String chosen = dataset.get();
        table.set(null);
        tables.show(null);
        if (server != null && chosen != null) {
            tables.load(() -> discovery.tables(server, chosen));
        }
    }

    private void showConnections(List<Connection> all) {
        List<Connection> found =
                all.stream().filter(each -> each.type().canBeUnloaded()).toList();
        if (!found.equals(connections)) {
            Connection chosen = ConnectionList.choose(found, connections, connection.get());
            connections.setAll(found);
            connection.set(chosen);
        }
    }
}
