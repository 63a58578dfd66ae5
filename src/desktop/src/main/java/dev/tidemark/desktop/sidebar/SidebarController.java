package dev.tidemark.desktop.sidebar;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.desktop.export.ExportActions;
import dev.tidemark.desktop.export.ExportMenu;
import dev.tidemark.desktop.model.ExportList;
import dev.tidemark.desktop.model.Navigation;
import dev.tidemark.desktop.model.Pick;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.setup.Setup;
import dev.tidemark.desktop.task.Problem;
import dev.tidemark.desktop.text.Texts;
import dev.tidemark.desktop.ui.Dialogs;
import dev.tidemark.desktop.ui.SearchField;
import dev.tidemark.desktop.ui.Tone;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.discovery.Discovery;
import dev.tidemark.workbench.editing.ExportFile;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.members.Member;
import dev.tidemark.workbench.text.Figures;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.beans.binding.Bindings;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ContextMenu;
import javafx.scene.control.Label;
import javafx.scene.control.ListView;
import javafx.scene.control.MenuItem;
import javafx.scene.control.ToggleButton;
import javafx.scene.control.TreeItem;
import javafx.scene.control.TreeView;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.Region;

/** The way to the overview, and the list of exports above the tree of sources, with one search for both. */
public final class SidebarController {
    /** The search, the overview and the two headings. */
    private static final double FIXED_HEIGHT = 170;

    private final Workspace workspace;
    private final Setup setup;
    private final ExportActions actions;
    private final Dialogs dialogs;
    private final SourcesViewModel model;
    private boolean showing;

    @FXML
    private SearchField search;

    @FXML
    private ToggleButton showOverview;

    @FXML
    private Label troubled;

    @FXML
    private Region sidebar;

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
        Views.follow(workspace.navigation().page(), page -> showOverview.setSelected(page == Navigation.Page.OVERVIEW));
        showOverview.setOnAction(event -> {
            workspace.navigation().overview();
            showOverview.setSelected(true);
        });
        Tone.WARNING.mark(troubled);
        Views.showText(
                troubled,
                workspace
                        .summaries()
                        .all()
                        .map(all -> all.values().stream()
                                .filter(each -> each.condition().needsAttention())
                                .count())
                        .map(count -> count == 0 ? "" : Figures.number(count)));
        search.setOnAction(event -> openFirstMatch());
        exports.setCellFactory(view -> new ExportCell(workspace));
        exports.setContextMenu(new ContextMenu(ExportMenu.plain(actions).toArray(MenuItem[]::new)));
        exports.prefHeightProperty()
                .bind(Bindings.createDoubleBinding(
                        this::listHeight,
                        exports.getItems(),
                        sidebar.heightProperty(),
                        sources.expandedItemCountProperty()));
        exports.getSelectionModel().selectedItemProperty().addListener((observable, before, now) -> {
            if (now != null && !showing && !now.ref().equals(list.selected().get())) {
                // Selecting changes the rows, which the list does not bear while it tells of its selection.
                Platform.runLater(() -> list.select(now.ref()));
            }
        });
        Views.followAll(this::showExports, list.files(), list.tables(), list.selected(), search.textProperty());

        model.search().bind(search.textProperty());
        sources.setRoot(model.root());
        sources.setCellFactory(view -> new SourceCell(model, this::explain, this::browse));
        sources.addEventFilter(KeyEvent.KEY_PRESSED, this::onKey);
        // With no row selected, nothing would show that the keys now go to the tree.
        sources.focusVisibleProperty().addListener((observable, before, focused) -> {
            if (focused && sources.getSelectionModel().isEmpty()) {
                sources.getSelectionModel().selectFirst();
            }
        });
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
    private void keepSource() {
        setup.keep(chosenSource());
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

    /** The list grows with its rows. Where both cannot have all that they want, it gets the larger share. */
    private double listHeight() {
        double row = exports.getFixedCellSize();
        double room = sidebar.getHeight() - FIXED_HEIGHT;
        double tree = Math.max(2, sources.getExpandedItemCount()) * row;
        return Math.min(exports.getItems().size() * row + 4, Math.max(0.55 * room, room - tree));
    }

    private void openFirstMatch() {
        if (!exports.getItems().isEmpty()) {
            exports.requestFocus();
            exports.getSelectionModel()
                    .select(exports.getItems().stream()
                            .filter(export -> Texts.matches(export.name(), search.getText()))
                            .findFirst()
                            .orElseThrow());
        } else {
            sources.requestFocus();
            IntStream.range(0, sources.getExpandedItemCount())
                    .mapToObj(sources::getTreeItem)
                    .filter(item -> item.getValue() instanceof SidebarRow.Entry entry
                            && Texts.matches(entry.entry().name(), search.getText()))
                    .findFirst()
                    .ifPresent(item -> {
                        sources.getSelectionModel().select(item);
                        browse(item.getValue());
                    });
        }
    }

    private void browse(SidebarRow row) {
        if (row instanceof SidebarRow.Entry entry) {
            workspace.navigation().browse(entry.pick());
        } else if (row instanceof SidebarRow.Source) {
            workspace.navigation().browse(new Pick(row.source(), ""));
        }
    }

    /** A file's members show while it is open, or when they are searched for. */
    private void showExports() {
        List<ExportFile> all = workspace.exports().files().get();
        ExportRef selected = workspace.exports().selected().get();
        Map<Path, List<ExportFile>> members = workspace.exports().tables().get().stream()
                .filter(table -> table.member() != null && table.member().status() == Member.Status.ACTIVE)
                .filter(table -> search.getText().isBlank()
                        ? selected != null && selected.file().equals(table.ref().file())
                        : Texts.matches(table.name(), search.getText()))
                .collect(Collectors.groupingBy(table -> table.ref().file()));
        List<ExportFile> found = all.stream()
                .filter(file -> Texts.matches(file.name(), search.getText())
                        || members.containsKey(file.ref().file()))
                .flatMap(file -> Stream.concat(
                        Stream.of(file), members.getOrDefault(file.ref().file(), List.of()).stream()))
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
        if (item != null && event.getCode() == KeyCode.ENTER) {
            browse(item.getValue());
        } else if (item != null && event.getCode() == KeyCode.SPACE) {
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
