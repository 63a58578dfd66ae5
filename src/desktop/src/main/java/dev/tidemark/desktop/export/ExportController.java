package dev.tidemark.desktop.export;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.tidemark.desktop.model.OpenExport;
import dev.tidemark.desktop.model.Samples;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.ui.Dialogs;
import dev.tidemark.desktop.ui.Switch;
import dev.tidemark.desktop.ui.Tone;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.editing.ExportOutline;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import javafx.beans.value.ObservableValue;
import javafx.fxml.FXML;
import javafx.scene.Parent;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.input.MouseEvent;
import org.jspecify.annotations.Nullable;

/** The heading and the tabs. A tab's view is made when it is first shown, so the window opens sooner. */
public final class ExportController {
    /** The names of the tabs and their views, in their order. */
    public static final List<String> TABS = List.of("plan", "schema", "data", "settings", "history", "schedule");

    /** An unload's plan is a dry run, which also shows its schema. */
    private static final Map<String, String> UNLOAD_VIEWS =
            Map.of("plan", "dryrun", "settings", "settings", "history", "history", "schedule", "schedule");

    /** A file of many has no plan or rows of its own. */
    private static final List<String> SET_TABS = List.of("members", "settings", "schedule");

    private static final Duration BEFORE_PLAN = Duration.ofMillis(200);

    private final Workspace workspace;
    private final ExportActions actions;
    private final Samples samples;
    private final Dialogs dialogs;
    private final Map<String, Supplier<Object>> controllers;
    private final Tabs own;
    private final Map<String, Tab> allTabs = new LinkedHashMap<>();
    private final Map<String, Parent> views = new HashMap<>();
    private boolean changingTabs;

    @FXML
    private Label exportName;

    @FXML
    private Label exportMode;

    @FXML
    private Label exportVerdict;

    @FXML
    private Label route;

    @FXML
    private Button changeSamples;

    @FXML
    private Switch follow;

    @FXML
    private Button check;

    @FXML
    private Button verify;

    @FXML
    private Button run;

    @FXML
    private Button stop;

    @FXML
    private MenuButton more;

    @FXML
    private TabPane tabs;

    public ExportController(
            Workspace workspace,
            ExportActions actions,
            Samples samples,
            Dialogs dialogs,
            Map<String, Supplier<Object>> controllers) {
        this.workspace = workspace;
        this.actions = actions;
        this.samples = samples;
        this.dialogs = dialogs;
        this.controllers = controllers;
        own = new Tabs(workspace, actions, dialogs, this::showTab);
    }

    public static boolean unloadsHave(String tab) {
        return UNLOAD_VIEWS.containsKey(tab);
    }

    /** Opens the Data tab on a table or view of the selected export. */
    public void showView(String name) {
        own.showRelation(name);
    }

    public void showTab(String name) {
        if (tabs.getTabs().contains(allTabs.get(name))) {
            tabs.getSelectionModel().select(allTabs.get(name));
        }
    }

    @FXML
    private void initialize() {
        ObservableValue<@Nullable OpenExport> open = workspace.exports().open();
        ObservableValue<ExportOutline> outline = open.map(OpenExport::outline);
        exportName.textProperty().bind(open.map(OpenExport::name));
        Views.showText(
                exportMode,
                outline.map(known -> known.isUnload() ? text("unload.tag") : known.mode())
                        .orElse(""));
        VerdictTag.keepCurrent(exportVerdict, workspace);
        route.textProperty()
                .bind(outline.map(known -> text("export.route", known.source(), known.destination()))
                        .orElse(text("export.broken")));
        route.getTooltip().textProperty().bind(route.textProperty());

        Views.offer(check, actions.isSelected(), actions::check);
        Views.showWhen(actions.isSet().not(), check);
        Views.offer(verify, actions.canStart(), actions::verify);
        Views.showWhen(actions.isUnload().not(), verify);
        follow.show(actions.following().on(), actions.following()::flip);
        follow.disableProperty().bind(actions.following().switchable().not());
        Views.showWhen(actions.following().offered(), follow);
        Views.offer(run, actions.canStart(), actions::run);
        Views.offer(stop, actions.canStop(), actions::stop);
        Views.showWhen(actions.isActive().not(), run);
        Views.showWhen(actions.isActive(), stop);
        // Stop takes the place of Run, where the second half of a double click would hit it.
        stop.addEventFilter(MouseEvent.MOUSE_PRESSED, event -> {
            if (event.getClickCount() > 1) {
                event.consume();
            }
        });
        Views.offer(
                changeSamples, samples.busy().or(workspace.queue().working()).not(), this::changeSamples);
        Views.showWhen(open.map(OpenExport::ref).map(samples::includes).orElse(false), changeSamples);
        more.getItems().setAll(ExportMenu.plain(actions));

        for (String name : Iterables.concat(TABS, List.of("members"))) {
            Tab tab = new Tab(text("tab." + name));
            tab.setId(name + "Tab");
            tab.setUserData(name);
            allTabs.put(name, tab);
        }
        own.countWarningsOn(requireNonNull(allTabs.get("plan")));
        tabs.getSelectionModel().selectedItemProperty().addListener((observable, before, now) -> {
            // A view that is in no scene knows that it is out of sight, and asks nothing of any service.
            if (before != null) {
                before.setContent(null);
            }
            fillTab();
        });
        Views.follow(open, this::showTabs);
        workspace.background().after(BEFORE_PLAN, this::preparePlan);
    }

    private void showTabs(@Nullable OpenExport export) {
        if (export == null) {
            return;
        }
        List<Tab> wanted = (export.isSet() ? SET_TABS : TABS)
                .stream()
                        .filter(name -> !export.isUnload() || unloadsHave(name))
                        .map(allTabs::get)
                        .toList();
        Tab before = tabs.getSelectionModel().getSelectedItem();
        // While tabs come and go, the pane selects whichever is next, and its view must not be made for this export.
        changingTabs = true;
        tabs.getTabs().retainAll(wanted);
        for (Tab tab : wanted) {
            if (!tabs.getTabs().contains(tab)) {
                tabs.getTabs().add(wanted.indexOf(tab), tab);
            }
        }
        tabs.getSelectionModel().select(wanted.contains(before) ? before : wanted.get(0));
        changingTabs = false;
        fillTab();
    }

    private void fillTab() {
        Tab tab = tabs.getSelectionModel().getSelectedItem();
        OpenExport export = workspace.exports().open().get();
        if (tab != null && export != null && !changingTabs) {
            String name = (String) tab.getUserData();
            tab.setContent(view(export.isUnload() ? UNLOAD_VIEWS.getOrDefault(name, name) : name));
        }
    }

    /** A page that was made ahead of its first export gets its usual first tab too, in a turn of its own. */
    private void preparePlan() {
        if (tabs.getTabs().isEmpty()) {
            tabs.getTabs().setAll(TABS.stream().map(allTabs::get).toList());
            tabs.getTabs().get(0).setContent(view(TABS.get(0)));
        }
    }

    private Parent view(String name) {
        return views.computeIfAbsent(
                name,
                view -> Views.load(
                        view,
                        own.controller(view)
                                .orElseGet(() ->
                                        requireNonNull(controllers.get(view)).get())));
    }

    private void changeSamples() {
        samples.change(
                changes -> dialogs.announce(
                        Tone.GOOD,
                        text("samples.changed"),
                        text("samples.changes", changes.added(), changes.edited(), changes.deleted())),
                dialogs::fail);
    }
}
