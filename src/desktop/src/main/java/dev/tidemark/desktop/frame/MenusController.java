package dev.tidemark.desktop.frame;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.Objects.requireNonNullElse;

import dev.tidemark.desktop.export.ExportActions;
import dev.tidemark.desktop.export.ExportController;
import dev.tidemark.desktop.export.ExportMenu;
import dev.tidemark.desktop.model.Navigation;
import dev.tidemark.desktop.model.Samples;
import dev.tidemark.desktop.runs.Drawer;
import dev.tidemark.desktop.setup.Setup;
import dev.tidemark.desktop.sidebar.SidebarController;
import dev.tidemark.desktop.ui.Dialogs;
import javafx.fxml.FXML;
import javafx.scene.control.CheckMenuItem;
import javafx.scene.control.Menu;
import javafx.scene.control.MenuItem;
import javafx.scene.input.KeyCombination;

/** The menu bar, which also holds the keyboard shortcuts. */
public final class MenusController {
    private final Navigation navigation;
    private final Drawer drawer;
    private final ExportActions actions;
    private final Setup setup;
    private final Samples samples;
    private final WindowLayout layout;
    private final Dialogs dialogs;
    private final SidebarController sidebar;
    private final ExportController export;
    private final Closing closing;

    @FXML
    private Menu exportMenu;

    @FXML
    private Menu viewMenu;

    @FXML
    private CheckMenuItem dark;

    public MenusController(
            Navigation navigation,
            Drawer drawer,
            ExportActions actions,
            Setup setup,
            Samples samples,
            WindowLayout layout,
            Dialogs dialogs,
            SidebarController sidebar,
            ExportController export,
            Closing closing) {
        this.navigation = navigation;
        this.drawer = drawer;
        this.actions = actions;
        this.setup = setup;
        this.samples = samples;
        this.layout = layout;
        this.dialogs = dialogs;
        this.sidebar = sidebar;
        this.export = export;
        this.closing = closing;
    }

    @FXML
    private void initialize() {
        exportMenu.getItems().setAll(ExportMenu.withShortcuts(actions));
        dark.selectedProperty().bindBidirectional(layout.dark());
        for (int index = 0; index < ExportController.TABS.size(); index++) {
            String tab = ExportController.TABS.get(index);
            MenuItem item = new MenuItem(text("tab." + tab));
            item.setAccelerator(KeyCombination.valueOf("Shortcut+" + (index + 1)));
            item.setOnAction(event -> export.showTab(tab));
            if (!ExportController.unloadsHave(tab)) {
                item.visibleProperty().bind(actions.isUnload().not());
            }
            item.disableProperty().bind(navigation.page().isNotEqualTo(Navigation.Page.EXPORT));
            viewMenu.getItems().add(index + 1, item);
        }
    }

    @FXML
    private void keep() {
        setup.keep(null);
    }

    @FXML
    private void overview() {
        navigation.overview();
    }

    @FXML
    private void toggleRuns() {
        drawer.toggle();
    }

    @FXML
    private void connect() {
        setup.addSource();
    }

    @FXML
    private void unload() {
        setup.unload();
    }

    @FXML
    private void replaceExtension() {
        setup.replaceExtension();
    }

    @FXML
    private void manageConnections() {
        setup.manageConnections();
    }

    @FXML
    private void openFile() {
        actions.openFile();
    }

    @FXML
    private void quit() {
        closing.request();
    }

    @FXML
    private void find() {
        sidebar.focusSearch();
    }

    @FXML
    private void openSamples() {
        samples.open(dialogs::fail);
    }

    @FXML
    private void explain() {
        dialogs.tell(text("help.terms.title"), text("help.terms.detail"));
    }

    @FXML
    private void about() {
        String version = requireNonNullElse(getClass().getPackage().getImplementationVersion(), "");
        dialogs.tell(text("help.about.title", version).strip(), text("help.about.detail"));
    }
}
