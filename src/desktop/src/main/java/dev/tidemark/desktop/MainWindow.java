package dev.tidemark.desktop;

import static dev.tidemark.desktop.text.Texts.text;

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
import dev.tidemark.desktop.model.Samples;
import dev.tidemark.desktop.model.StartGate;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.runs.Announcer;
import dev.tidemark.desktop.runs.RunsController;
import dev.tidemark.desktop.runs.RunsViewModel;
import dev.tidemark.desktop.schedule.ScheduleController;
import dev.tidemark.desktop.schedule.ScheduleViewModel;
import dev.tidemark.desktop.schedule.SchedulerViewModel;
import dev.tidemark.desktop.setup.SecretPrompt;
import dev.tidemark.desktop.setup.Setup;
import dev.tidemark.desktop.sidebar.SidebarController;
import dev.tidemark.desktop.task.Background;
import dev.tidemark.desktop.ui.Dialogs;
import dev.tidemark.desktop.ui.Theme;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.desktop.welcome.WelcomeController;
import dev.tidemark.workbench.Workbench;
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
    private final ExportActions actions;

    /** @param browser opens a web address */
    public MainWindow(Stage stage, Workspace workspace, Consumer<String> browser) {
        this.stage = stage;
        this.workspace = workspace;
        dialogs = new Dialogs(stage, browser);
        samples = new Samples(workspace);
        setup = new Setup(workspace, dialogs);
        gate = new DraftQuestion(drafts, workspace.exports(), dialogs::confirm);
        actions = new ExportActions(workspace, drafts, gate, dialogs);
    }

    public void show() {
        workspace.workbench().vault().askWith(new SecretPrompt(workspace.background(), dialogs));
        new Announcer(
                workspace.board(),
                workspace.queue(),
                news -> dialogs.announce(news.tone(), news.what(), news.advice()));
        Closing closing = new Closing(workspace.queue(), drafts, dialogs::confirm, stage::hide);
        stage.setOnCloseRequest(event -> {
            event.consume();
            closing.request();
        });

        WindowLayout layout = new WindowLayout(workspace.remembered());
        SidebarController sidebar = new SidebarController(workspace, setup, actions, dialogs);
        ExportController export = new ExportController(workspace, actions, samples, dialogs, tabs());
        Parent menus = Views.load(
                "menus", new MenusController(actions, setup, samples, layout, dialogs, sidebar, export, closing));
        MainController.Parts parts = new MainController.Parts(
                menus,
                Views.load("sidebar", sidebar),
                () -> Views.load("welcome", new WelcomeController(workspace.connections(), samples, setup)),
                Views.load("export", export),
                Views.load("runs", runs()));
        stage.setScene(Theme.scene(Views.load("main", new MainController(workspace, layout, parts))));
        stage.titleProperty()
                .bind(workspace
                        .exports()
                        .open()
                        .map(open -> text("window.title", open.name()))
                        .orElse(text("window.name")));
        stage.getIcons().setAll(Theme.icon(32), Theme.icon(128));
        layout.place(stage);
        stage.show();
    }

    public void openSamples() {
        samples.open(dialogs::fail);
    }

    private RunsController runs() {
        return new RunsController(
                new RunsViewModel(workspace.board(), workspace.queue(), workspace.launcher(), gate),
                dialogs,
                actions::showVerification,
                actions.remedies());
    }

    /** By the name of its view, how each tab gets its controller. */
    private Map<String, Supplier<Object>> tabs() {
        Workbench workbench = workspace.workbench();
        Background background = workspace.background();
        return Map.of(
                "schedule",
                () -> new ScheduleController(
                        new ScheduleViewModel(workspace, drafts),
                        new SchedulerViewModel(workbench.schedules(), background)),
                "history",
                () -> new HistoryController(new HistoryViewModel(workspace), workspace.now(), actions.remedies()));
    }
}
