package dev.tidemark.desktop.sidebar;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.desktop.export.ExportActions;
import dev.tidemark.desktop.export.ExportMenu;
import dev.tidemark.desktop.model.ExportList;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.setup.Setup;
import dev.tidemark.desktop.task.Problem;
import dev.tidemark.desktop.text.Texts;
import dev.tidemark.desktop.ui.Dialogs;
import dev.tidemark.desktop.ui.SearchField;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.discovery.Discovery;
import dev.tidemark.workbench.editing.ExportFile;
import java.util.List;
import javafx.application.Platform;
import javafx.beans.binding.Bindings;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ContextMenu;
import javafx.scene.control.Label;
import javafx.scene.control.ListView;
import javafx.scene.control.MenuItem;
import javafx.scene.control.TreeItem;
import javafx.scene.control.TreeView;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;

/** The list of exports above the tree of sources, with one search for both. */
public final class SidebarController {
    private final Workspace workspace;
    private final Setup setup;
    private final ExportActions actions;
    private final Dialogs dialogs;
    private final SourcesViewModel model;
    private boolean showing;

    @FXML
    private SearchField search;

    @FXML
    private Button runAll;

    @FXML
    private ListView<ExportFile> exports;

    @FXML
    private Label noExports;

    @FXML
    private TreeView<SidebarRow> sources;

    @FXML
    private Node noSources;

    @FXML
    private ContextMenu sourceMenu;

    @FXML
    private Node tickedBar;

    @FXML
    private Button exportTicked;

    public SidebarController(Workspace workspace, Setup setup, ExportActions actions, Dialogs dialogs) {
        this.workspace = workspace;
        this.setup = setup;
        this.actions = actions;
        this.dialogs = dialogs;
        Discovery discovery = workspace.workbench().discovery();
        model = new SourcesViewModel(
                workspace.connections(),
                (source, parent) -> parent == null ? discovery.list(source) : discovery.children(source, parent),
                workspace.background(),
                workspace.remembered());
    }

    public void focusSearch() {
        search.requestFocus();
    }

    @FXML
    private void initialize() {
        ExportList list = workspace.exports();
        Platform.runLater(exports::requestFocus);
        exports.setCellFactory(view -> new ExportCell(workspace));
        exports.setContextMenu(new ContextMenu(ExportMenu.plain(actions).toArray(MenuItem[]::new)));
        exports.prefHeightProperty()
                .bind(Bindings.min(7.5, Bindings.size(exports.getItems()))
                        .multiply(exports.fixedCellSizeProperty())
                        .add(4));
        exports.getSelectionModel().selectedItemProperty().addListener((observable, before, now) -> {
            if (now != null && !showing && !now.ref().equals(list.selected().get())) {
                list.select(now.ref());
            }
        });
        Views.followAll(this::showExports, list.files(), list.selected(), search.textProperty());
        Views.offer(runAll, list.selected().isNotNull(), actions::runAll);

        model.search().bind(search.textProperty());
        sources.setRoot(model.root());
        sources.setCellFactory(view -> new SourceCell(model, this::explain));
        sources.addEventFilter(KeyEvent.KEY_PRESSED, this::onKey);
        sourceMenu
                .getItems()
                .forEach(item -> item.disableProperty()
                        .bind(sources.getSelectionModel().selectedItemProperty().isNull()));
        Views.showWhen(Bindings.isEmpty(model.root().getChildren()), noSources);
        Views.showWhen(model.ticked().map(picks -> !picks.isEmpty()), tickedBar);
        exportTicked.textProperty().bind(model.ticked().map(picks -> text("sources.export", picks.size())));
    }

    @FXML
    private void addSource() {
        setup.addSource();
    }

    @FXML
    private void unload() {
        setup.unload();
    }

    @FXML
    private void manageConnections() {
        setup.manageConnections();
    }

    @FXML
    private void reloadSource() {
        model.reload(chosenSource());
    }

    @FXML
    private void editSource() {
        setup.edit(chosenSource());
    }

    @FXML
    private void removeSource() {
        setup.remove(chosenSource());
    }

    @FXML
    private void export() {
        setup.export(List.copyOf(model.ticked().get()), () -> {
            untick();
            search.clear();
        });
    }

    @FXML
    private void untick() {
        model.untickAll();
    }

    private void showExports() {
        List<ExportFile> all = workspace.exports().files().get();
        List<ExportFile> found = all.stream()
                .filter(export -> Texts.matches(export.name(), search.getText()))
                .toList();
        noExports.setText(text(all.isEmpty() ? "exports.none" : "sources.noMatch"));
        showing = true;
        if (!found.equals(exports.getItems())) {
            exports.getItems().setAll(found);
        }
        exports.getSelectionModel()
                .select(found.stream()
                        .map(ExportFile::ref)
                        .toList()
                        .indexOf(workspace.exports().selected().get()));
        showing = false;
    }

    private void onKey(KeyEvent event) {
        TreeItem<SidebarRow> item = sources.getSelectionModel().getSelectedItem();
        if (item != null && event.getCode() == KeyCode.SPACE) {
            if (item.getValue() instanceof SidebarRow.Failure failure) {
                explain(failure);
            } else {
                model.toggle(item);
            }
            event.consume();
        }
    }

    private void explain(SidebarRow.Failure failure) {
        Problem problem = failure.problem();
        String detail = problem.cause() + "\n\n" + problem.remedy();
        String title = text("sources.failed.title", failure.source().name());
        if (problem.isTransient()) {
            dialogs.confirm(
                    new Dialogs.Question(title, detail, text("action.retry"), false),
                    () -> model.reload(failure.source()));
        } else {
            dialogs.confirm(
                    new Dialogs.Question(title, detail, text("sources.edit"), false),
                    () -> setup.edit(failure.source()));
        }
    }

    private Connection chosenSource() {
        return sources.getSelectionModel().getSelectedItem().getValue().source();
    }
}
