package dev.tidemark.desktop;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.desktop.browse.BrowseController;
import dev.tidemark.desktop.bulk.BulkActions;
import dev.tidemark.desktop.draft.DraftQuestion;
import dev.tidemark.desktop.draft.Drafts;
import dev.tidemark.desktop.export.ExportActions;
import dev.tidemark.desktop.export.ExportController;
import dev.tidemark.desktop.frame.Closing;
import dev.tidemark.desktop.frame.MainController;
import dev.tidemark.desktop.frame.MenusController;
import dev.tidemark.desktop.frame.WindowLayout;
import dev.tidemark.desktop.history.HistoryController;
import dev.tidemark.desktop.history.HistoryViewModel;
import dev.tidemark.desktop.members.MembersController;
import dev.tidemark.desktop.members.MembersViewModel;
import dev.tidemark.desktop.model.Samples;
import dev.tidemark.desktop.model.StartGate;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.overview.DemoGuide;
import dev.tidemark.desktop.overview.OverviewController;
import dev.tidemark.desktop.runs.Announcer;
import dev.tidemark.desktop.runs.Drawer;
import dev.tidemark.desktop.runs.RunsController;
import dev.tidemark.desktop.runs.RunsViewModel;
import dev.tidemark.desktop.schedule.ScheduleController;
import dev.tidemark.desktop.schedule.ScheduleViewModel;
import dev.tidemark.desktop.schedule.SchedulerViewModel;
import dev.tidemark.desktop.setup.SecretPrompt;
import dev.tidemark.desktop.setup.Setup;
import dev.tidemark.desktop.sidebar.SidebarController;
import dev.tidemark.desktop.ui.Dialogs;
import dev.tidemark.desktop.ui.Theme;
import dev.tidemark.desktop.ui.Tone;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.desktop.welcome.WelcomeController;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javafx.scene.Parent;
import javafx.stage.Stage;

/** Puts the views together on a stage. */
public final class MainWindow {
    private final Stage stage;
    private final Workspace workspace;
    private final Dialogs dialogs;
    private final Drafts drafts = new Drafts();
    private final Samples samples;
    private final Setup setup;
    private final StartGate gate;
    private final SchedulerViewModel scheduler;
    private final BulkActions bulk;
    private final ExportActions actions;
    private final Drawer drawer;

    /** @param browser opens a web address */
    public MainWindow(Stage stage, Workspace workspace, Consumer<String> browser) {
        this.stage = stage;
        this.workspace = workspace;
        dialogs = new Dialogs(stage, browser);
        samples = new Samples(workspace);
        scheduler = new SchedulerViewModel(workspace.workbench().schedules(), workspace.background());
        setup = new Setup(workspace, scheduler, dialogs);
        gate = new DraftQuestion(drafts, workspace.exports(), dialogs::confirm);
        bulk = new BulkActions(workspace, drafts, gate, scheduler, dialogs);
        actions = new ExportActions(workspace, drafts, gate, bulk, setup, dialogs);
        drawer = new Drawer(workspace.board(), workspace.exports().selected());
    }

    public void show() {
        workspace.workbench().vault().askWith(new SecretPrompt(workspace.background(), dialogs));
        new Announcer(
                workspace.board(),
                workspace.queue(),
                news -> dialogs.announce(news.tone(), news.what(), news.advice()));
        workspace
                .passes()
                .undelivered()
                .addListener((observable, before, warning) ->
                        dialogs.announce(Tone.WARNING, text("problem.title"), warning.message()));
        Closing closing = new Closing(workspace.queue(), drafts, dialogs::confirm, stage::hide);
        stage.setOnCloseRequest(event -> {
            event.consume();
            closing.request();
        });

        WindowLayout layout = new WindowLayout(workspace.remembered());
        SidebarController sidebar = new SidebarController(workspace, setup, actions, dialogs);
        ExportController export = new ExportController(workspace, actions, samples, dialogs, tabs());
        Parent menus = Views.load(
                "menus",
                new MenusController(
                        workspace.navigation(),
                        drawer,
                        actions,
                        setup,
                        samples,
                        layout,
                        dialogs,
                        sidebar,
                        export,
                        closing));
        MainController.Parts parts = new MainController.Parts(
                menus,
                Views.load("sidebar", sidebar),
                Map.of(
                        "welcome",
                        () -> Views.load("welcome", new WelcomeController(workspace.connections(), samples, setup)),
                        "overview",
                        () -> Views.load("overview", overview(export)),
                        "export",
                        () -> Views.load("export", export),
                        "browse",
                        () -> Views.load(
                                "browse",
                                new BrowseController(
                                        workspace,
                                        dialogs,
                                        workspace.navigation().browsed(),
                                        pick -> setup.export(List.of(pick), () -> {})))),
                Views.load("runs", runs()),
                drawer);
        stage.setScene(Theme.scene(Views.load("main", new MainController(workspace, layout, parts))));
        stage.titleProperty()
                .bind(workspace
                        .exports()
                        .open()
                        .map(open -> text("window.title", open.name()))
                        .orElse(text("window.title", text("overview.title"))));
        stage.getIcons().setAll(Theme.icon(32), Theme.icon(128));
        layout.place(stage);
        stage.show();
    }

    public void openSamples() {
        samples.open(dialogs::fail);
    }

    private OverviewController overview(ExportController export) {
        DemoGuide guide = new DemoGuide(workspace, samples, dialogs, export::showView);
        return new OverviewController(workspace, bulk, scheduler, guide, dialogs, () -> setup.keep(null));
    }

    private RunsController runs() {
        return new RunsController(
                new RunsViewModel(workspace, gate), drawer, dialogs, actions::showVerification, actions.remedies());
    }

    /** By the name of its view, how each tab gets its controller. */
    private Map<String, Supplier<Object>> tabs() {

        return Map.of(
                "schedule",
                () -> new ScheduleController(new ScheduleViewModel(workspace, drafts, dialogs::confirm), scheduler),
                "members",
                () -> new MembersController(new MembersViewModel(workspace, bulk)),
                "history",
                () -> new HistoryController(new HistoryViewModel(workspace), workspace.now(), actions.remedies()));
    }
}
