package dev.tidemark.desktop.frame;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.stream.Collectors.joining;

import dev.tidemark.desktop.model.ExportList;
import dev.tidemark.desktop.model.RunBoard;
import dev.tidemark.desktop.model.RunState;
import dev.tidemark.desktop.model.TrackedRun;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.task.Problem;
import dev.tidemark.desktop.ui.Banner;
import dev.tidemark.desktop.ui.Views;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import javafx.beans.value.ObservableValue;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.SplitPane;
import javafx.scene.layout.BorderPane;
import org.jspecify.annotations.Nullable;

/** The panes of the window, and its status line. */
public final class MainController {
    /** @param welcome made only if there is no export to show */
    public record Parts(Node menus, Node sidebar, Supplier<Node> welcome, Node export, Node runs) {}

    private final Workspace workspace;
    private final WindowLayout layout;
    private final Parts parts;

    @FXML
    private BorderPane window;

    @FXML
    private SplitPane columns;

    @FXML
    private BorderPane side;

    @FXML
    private BorderPane welcomeArea;

    @FXML
    private SplitPane panes;

    @FXML
    private Banner homeProblem;

    @FXML
    private Label status;

    public MainController(Workspace workspace, WindowLayout layout, Parts parts) {
        this.workspace = workspace;
        this.layout = layout;
        this.parts = parts;
    }

    @FXML
    private void initialize() {
        window.setTop(parts.menus());
        side.setCenter(parts.sidebar());
        panes.getItems().setAll(parts.export(), parts.runs());
        layout.divide(columns, 0.2);
        layout.divide(panes, 0.6);

        ExportList exports = workspace.exports();
        panes.visibleProperty().bind(exports.open().isNotNull());
        welcomeArea
                .visibleProperty()
                .bind(exports.loaded().and(exports.selected().isNull()));
        Views.follow(welcomeArea.visibleProperty(), shown -> {
            if (shown && welcomeArea.getCenter() == null) {
                welcomeArea.setCenter(parts.welcome().get());
            }
        });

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
        Views.follow(workspace.board().changes(), changes -> status.setText(describe(workspace.board())));
    }

    private static String describe(RunBoard board) {
        String counts = board.runs().stream()
                .filter(run -> run.state().isActive() || run.state() == RunState.FAILED)
                .collect(Collectors.groupingBy(TrackedRun::stateName, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(count -> count.getValue() + " " + count.getKey().toLowerCase(Locale.ROOT))
                .collect(joining(" · "));
        return counts.isEmpty() ? text("status.idle") : counts;
    }
}
