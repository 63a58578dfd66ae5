package dev.tidemark.desktop.setup;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.api.RunOptions;
import dev.tidemark.desktop.keep.KeepController;
import dev.tidemark.desktop.keep.KeepViewModel;
import dev.tidemark.desktop.model.ConnectionList;
import dev.tidemark.desktop.model.Pick;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.schedule.SchedulerViewModel;
import dev.tidemark.desktop.schedule.SecretsQuestion;
import dev.tidemark.desktop.ui.Dialogs;
import dev.tidemark.desktop.unload.NewUnloadController;
import dev.tidemark.desktop.unload.NewUnloadViewModel;
import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.editing.ExportRef;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Opens the dialogs that make connections, exports and unloads. */
public final class Setup {
    private final Workspace workspace;
    private final SchedulerViewModel scheduler;
    private final Dialogs dialogs;

    public Setup(Workspace workspace, SchedulerViewModel scheduler, Dialogs dialogs) {
        this.scheduler = scheduler;
        this.workspace = workspace;
        this.dialogs = dialogs;
    }

    public void addSource() {
        form(null, firstType(true));
    }

    void addDestination() {
        form(null, firstType(false));
    }

    public void edit(Connection connection) {
        form(connection, connection.type());
    }

    public void remove(Connection connection) {
        ConnectionList connections = workspace.connections();
        connections.countUsers(
                connection,
                users -> dialogs.confirm(
                        Dialogs.Question.risky("remove", connection.name(), users),
                        () -> connections.remove(connection, dialogs::fail)),
                dialogs::fail);
    }

    public void manageConnections() {
        dialogs.open(
                text("connections.title"),
                "connections",
                dialog -> new ConnectionsController(dialog, workspace.connections(), this));
    }

    /** @param created called once the files are written */
    public void export(List<Pick> picks, Runnable created) {
        NewExportsViewModel model = new NewExportsViewModel(picks, workspace);
        dialogs.open(
                text("create.title", picks.size()),
                "create",
                dialog -> new NewExportsController(dialog, model, this, created));
    }

    /** @param source null to let the user choose */
    public void keep(@Nullable Connection source) {
        KeepViewModel model = new KeepViewModel(
                workspace,
                source,
                new SecretsQuestion(workspace.background(), dialogs::confirm),
                () -> scheduler.ensure(dialogs::fail));
        dialogs.open(
                text("keep.title"),
                "keep",
                dialog -> new KeepController(dialog, model, this::addSource, this::addDestination));
    }

    public void replaceExtension() {
        ExtensionController.open(workspace, dialogs);
    }

    public void unload() {
        NewUnloadViewModel model = new NewUnloadViewModel(workspace);
        dialogs.open(
                text("unload.title"),
                "unload",
                dialog -> new NewUnloadController(dialog, model, dialogs, this::addDestination));
    }

    /** Names the exports that were asked for and were there already. They run only after a yes. */
    void reportExisting(List<ExportRef> files, boolean run) {
        String names = String.join(", ", files.stream().map(ExportRef::name).toList());
        Dialogs.Question question = Dialogs.Question.risky("create.existing", files.size(), names);
        if (run) {
            dialogs.confirm(
                    question, () -> files.forEach(ref -> workspace.launcher().run(ref, RunOptions.DEFAULT)));
        } else {
            dialogs.tell(question.title(), question.detail());
        }
    }

    private static Connection.Type firstType(boolean source) {
        return Connection.Type.all().stream()
                .filter(type -> type.isSource() == source)
                .findFirst()
                .orElseThrow();
    }

    private void form(@Nullable Connection existing, Connection.Type type) {
        ConnectionViewModel model = new ConnectionViewModel(existing, type, workspace);
        String title = existing == null ? text("connection.new") : text("connection.edit", existing.name());
        dialogs.open(title, "connection", dialog -> new ConnectionController(dialog, model, dialogs));
    }
}
