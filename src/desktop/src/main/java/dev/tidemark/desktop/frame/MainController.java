package dev.tidemark.desktop.frame;

import static java.util.Objects.requireNonNull;

import dev.tidemark.desktop.model.ExportList;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.runs.Drawer;
import dev.tidemark.desktop.task.Problem;
import dev.tidemark.desktop.ui.Banner;
import dev.tidemark.desktop.ui.ViewClasses;
import dev.tidemark.desktop.ui.Views;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import javafx.beans.value.ObservableValue;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.SplitPane;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.StackPane;
import org.jspecify.annotations.Nullable;

/** The panes of the window: the sidebar, one page at a time, and the drawer of runs below it. */
public final class MainController {
    /** @param pages by name; each is made when it is first needed */
    public record Parts(Node menus, Node sidebar, Map<String, Supplier<Node>> pages, Node runs, Drawer drawer) {}

    private static final Duration AFTER_OVERVIEW = Duration.ofMillis(800);
    private static final List<String> EXPORT_VIEWS = List.of("export", "plan", "schema", "data", "settings");

    private final Workspace workspace;
    private final WindowLayout layout;
    private final Parts parts;
    private final Map<String, Node> made = new HashMap<>();

    @FXML
    private BorderPane window;

    @FXML
    private SplitPane columns;

    @FXML
    private BorderPane side;

    @FXML
    private SplitPane panes;

    @FXML
    private StackPane pages;

    @FXML
    private Banner homeProblem;

    public MainController(Workspace workspace, WindowLayout layout, Parts parts) {
        this.workspace = workspace;
        this.layout = layout;
        this.parts = parts;
    }

    @FXML
    private void initialize() {
        window.setTop(parts.menus());
        side.setCenter(parts.sidebar());
        panes.getItems().add(parts.runs());
        layout.divide(columns, 0.19);
        Runnable divide = layout.divide(panes, 0.68);
        parts.drawer().open().addListener((observable, before, now) -> divide.run());

        ExportList exports = workspace.exports();
        Views.followAll(
                this::showPage, workspace.navigation().page(), exports.open(), exports.files(), exports.loaded());

        List<ObservableValue<@Nullable Problem>> problems = List.of(
                exports.problem(),
                workspace.connections().problem(),
                workspace.history().problem(),
                workspace.timetable().problem());
        problems.forEach(problem -> Views.follow(
                problem,
                changed -> homeProblem.show(problems.stream()
                        .map(ObservableValue::getValue)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null))));
    }

    /** Pages stay in the scene while they are hidden, since styling one again takes as long as making it. */
    private void showPage() {
        ExportList exports = workspace.exports();
        if (!exports.loaded().get()) {
            return;
        }
        String name =
                switch (workspace.navigation().page().get()) {
                    case OVERVIEW -> exports.files().get().isEmpty() ? "welcome" : "overview";
                    case EXPORT -> "export";
                    case BROWSE -> "browse";
                };
        if (name.equals("overview") && !made.containsKey(name)) {
            workspace.background().after(AFTER_OVERVIEW, this::prepareExportPage);
        }
        make(name);
        made.forEach((each, page) -> page.setVisible(each.equals(name)));
    }

    /** It comes next, so it is made while the user reads the overview. */
    private void prepareExportPage() {
        workspace
                .background()
                .start(
                        Executors.callable(() -> ViewClasses.preload(EXPORT_VIEWS), "export"),
                        this::make,
                        problem -> {});
    }

    private void make(String name) {
        if (!made.containsKey(name)) {
            Node page = requireNonNull(parts.pages().get(name)).get();
            page.setVisible(false);
            page.managedProperty().bind(page.visibleProperty());
            made.put(name, page);
            pages.getChildren().add(page);
        }
    }
}
