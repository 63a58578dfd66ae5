package dev.tidemark.desktop;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Futures;
import dev.tidemark.desktop.model.Remembered;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.task.Background;
import dev.tidemark.desktop.ui.Theme;
import dev.tidemark.workbench.editing.ExportFile;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.geometry.Point2D;
import javafx.scene.AccessibleAttribute;
import javafx.scene.Node;
import javafx.scene.Parent;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Control;
import javafx.scene.control.Label;
import javafx.scene.control.Labeled;
import javafx.scene.control.MenuBar;
import javafx.scene.control.MenuItem;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.TableRow;
import javafx.scene.control.TextInputControl;
import javafx.scene.input.KeyCode;
import javafx.scene.text.Text;
import javafx.stage.Popup;
import javafx.stage.Stage;
import javafx.stage.Window;
import org.awaitility.core.ConditionTimeoutException;
import org.opentest4j.TestAbortedException;
import org.testfx.api.FxRobot;
import org.testfx.api.FxToolkit;
import org.testfx.util.WaitForAsyncUtils;

/** Opens the real window on a desk and works it with the mouse. Closing fails if JavaFX complained of anything. */
final class Pilot implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("pilot.patience", 120));

    private final FxRobot robot;
    private final Background background = new Background(Platform::runLater);
    private final List<String> browsed = new CopyOnWriteArrayList<>();
    private final Complaints complaints;
    private final Workspace workspace;
    private final Stage stage;

    /** On the page of the first export, if there is one. */
    Pilot(Desk desk) throws TimeoutException {
        this(desk, desk.workbench().exports().list().stream().limit(1).toList());
    }

    private Pilot(Desk desk, List<ExportFile> selected) throws TimeoutException {
        System.setProperty("testfx.robot.move_max_count", "1");
        FxToolkit.registerPrimaryStage();
        assumeTextCanBeDrawn();
        Theme.loadFonts();
        robot = new FxRobot();
        complaints = get(Complaints::new);
        Remembered remembered = Remembered.read(desk.workbench().home());
        workspace = get(() -> Workspace.open(desk.workbench(), background, remembered));
        stage = get(Stage::new);
        run(() -> new MainWindow(stage, workspace, browsed::add).show());
        selected.forEach(export -> run(() -> workspace.exports().select(export.ref())));
    }

    /** As the window opens. */
    static Pilot atOverview(Desk desk) throws TimeoutException {
        return new Pilot(desk, List.of());
    }

    /** On Linux, JavaFX lays out text with Pango and the system's fonts, also when it has no display. */
    private static void assumeTextCanBeDrawn() {
        try {
            new Text("x").getLayoutBounds();
        } catch (LinkageError | RuntimeException e) {
            String reason = "The window's tests are skipped, because JavaFX cannot draw text here. On Debian or Ubuntu,"
                    + " install libgtk-3-0 and fonts-dejavu-core.";
            System.err.println(reason);
            throw new TestAbortedException(reason, e);
        }
    }

    Stage stage() {
        return stage;
    }

    Workspace workspace() {
        return workspace;
    }

    List<String> browsed() {
        return browsed;
    }

    <T> T get(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        Platform.runLater(task);
        return Futures.getUnchecked(task);
    }

    void run(Runnable work) {
        get(Executors.callable(work));
    }

    void until(String what, Callable<Boolean> condition) {
        try {
            await().atMost(PATIENCE)
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(40))
                    .dontCatchUncaughtExceptions()
                    .until(() -> get(condition));
        } catch (ConditionTimeoutException e) {
            throw new AssertionError(
                    "Waited in vain for " + what + ". On screen: " + get(this::words) + complaints.heard(), e);
        }
    }

    /** @param query {@code #id}, or a whole text; looked for in the window or dialog that is in front */
    <N extends Node> N find(String query, Class<N> type) {
        AtomicReference<Node> found = new AtomicReference<>();
        until(query, () -> {
            front().getScene().getRoot().layout();
            found.set(shown().filter(node -> !node.isDisabled() && type.isInstance(node))
                    .filter(node ->
                            query.startsWith("#") ? query.equals("#" + node.getId()) : query.equals(textOf(node)))
                    .findFirst()
                    .orElse(null));
            return found.get() != null;
        });
        return type.cast(found.get());
    }

    void click(String query) {
        click(find(query, Node.class));
    }

    void click(Node node) {
        WaitForAsyncUtils.waitForFxEvents(2);
        robot.clickOn(node);
    }

    void drag(Point2D from, Point2D to) {
        robot.drag(from).dropTo(to);
    }

    void fill(String query, String words) {
        TextInputControl input = find(query, TextInputControl.class);
        run(() -> input.setText(words));
    }

    /** Scrolls to the end of the form that holds a control. */
    void reveal(String query) {
        Node control = find(query, Node.class);
        run(() -> Stream.iterate(control, Objects::nonNull, Node::getParent)
                .filter(ScrollPane.class::isInstance)
                .forEach(pane -> ((ScrollPane) pane).setVvalue(1)));
    }

    void choose(String query, int index) {
        ComboBox<?> box = find(query, ComboBox.class);
        run(() -> box.getSelectionModel().select(index));
    }

    void push(KeyCode... keys) {
        run(() -> front().requestFocus());
        robot.push(keys);
    }

    /** Ticks a row in the tree of sources. */
    void tick(String entry) {
        Label name = find(entry, Label.class);
        click(get(() -> name.getParent().lookup(".check-box")));
    }

    void menu(String words) {
        MenuBar bar = (MenuBar) get(() -> stage.getScene().lookup(".menu-bar"));
        MenuItem item = get(() -> bar.getMenus().stream()
                .flatMap(menu -> menu.getItems().stream())
                .filter(each -> words.equals(each.getText()))
                .findFirst()
                .orElseThrow());
        until(words, () -> !item.isDisable());
        run(item::fire);
    }

    /** Waits until these words are on show in front, as a text or a part of one. */
    void see(String words) {
        until(words, () -> words().contains(words));
    }

    /** Waits for a row of the table of runs that has all these cells. */
    void seeRow(String... cells) {
        run(() -> {
            if (!stage.getScene().lookup("#runs").isVisible()) {
                ((Button) stage.getScene().lookup("#toggleRuns")).fire();
            }
        });
        until(
                List.of(cells).toString(),
                () -> stage.getScene().lookup("#runs").lookupAll(".tree-table-row-cell").stream()
                        .anyMatch(row -> below(row).map(Pilot::textOf).toList().containsAll(List.of(cells))));
    }

    /** Waits for a row of the overview that has all these cells. */
    void seeTable(String... cells) {
        until(List.of(cells).toString(), () -> tableRow(cells).isPresent());
    }

    /** Adds a row of the overview to the selection. */
    void tickTable(String name) {
        seeTable(name);
        click(get(() -> tableRow(name).orElseThrow().lookup(".check-box").getParent()));
    }

    private Optional<Node> tableRow(String... cells) {
        front().getScene().getRoot().layout();
        return shown().filter(node -> node instanceof TableRow<?>)
                .filter(row -> below(row).map(Pilot::textOf).toList().containsAll(List.of(cells)))
                .findFirst();
    }

    void seeNotification(String words) {
        until(
                words,
                () -> notifications()
                        .flatMap(popup -> below(popup.getScene().getRoot()))
                        .anyMatch(node -> textOf(node).contains(words)));
    }

    void seeNoDialog() {
        until("the dialogs to close", () -> front().equals(stage));
    }

    /** A screen reader must have a name for whatever the Tab key can reach. */
    void assertNamed() {
        assertThat(get(() -> shown().filter(node -> node instanceof Control && node.isFocusTraversable())
                        .filter(node -> !(node instanceof Labeled labeled)
                                || requireNonNullElse(labeled.getText(), "").isEmpty())
                        .filter(node -> node.getAccessibleText() == null
                                && node.queryAccessibleAttribute(AccessibleAttribute.LABELED_BY) == null)
                        .map(Node::toString)
                        .toList()))
                .isEmpty();
    }

    Stream<Window> notifications() {
        return List.copyOf(Window.getWindows()).stream().filter(window -> window instanceof Popup);
    }

    Window front() {
        return Window.getWindows().stream()
                .filter(Stage.class::isInstance)
                .reduce((first, second) -> second)
                .orElse(stage);
    }

    Stream<Node> shown() {
        return below(front().getScene().getRoot());
    }

    String words() {
        return shown().map(Pilot::textOf).filter(words -> !words.isEmpty()).collect(joining(" | "));
    }

    @Override
    public void close() {
        run(() -> Lists.reverse(List.copyOf(Window.getWindows())).forEach(Window::hide));
        background.close();
        get(workspace::remembered).write();
        complaints.close();
        assertThat(complaints.heard()).as("what JavaFX complained of").isEmpty();
    }

    private static Stream<Node> below(Node node) {
        if (!node.isVisible()) {
            return Stream.empty();
        }
        return Stream.concat(
                Stream.of(node),
                node instanceof Parent parent
                        ? parent.getChildrenUnmodifiable().stream().flatMap(Pilot::below)
                        : Stream.empty());
    }

    private static String textOf(Node node) {
        return node instanceof Labeled labeled ? requireNonNullElse(labeled.getText(), "") : "";
    }
}
