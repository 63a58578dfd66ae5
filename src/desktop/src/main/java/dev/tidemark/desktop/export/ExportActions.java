package dev.tidemark.desktop.export;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.api.CheckReport;
import dev.tidemark.api.Remedy;
import dev.tidemark.api.RunOptions;
import dev.tidemark.desktop.change.ChangeController;
import dev.tidemark.desktop.change.ChangeViewModel;
import dev.tidemark.desktop.change.Proposal;
import dev.tidemark.desktop.check.CheckController;
import dev.tidemark.desktop.check.VerifyController;
import dev.tidemark.desktop.check.VerifyViewModel;
import dev.tidemark.desktop.draft.Drafts;
import dev.tidemark.desktop.model.ExportList;
import dev.tidemark.desktop.model.Remedies;
import dev.tidemark.desktop.model.StartGate;
import dev.tidemark.desktop.model.TrackedRun;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.remove.RemoveController;
import dev.tidemark.desktop.remove.RemoveViewModel;
import dev.tidemark.desktop.ui.Dialogs;
import dev.tidemark.desktop.ui.Tone;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.editing.Exports;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.binding.ObjectBinding;
import javafx.beans.property.ReadOnlyBooleanProperty;
import org.jspecify.annotations.Nullable;

/** What can be done with the selected export, from a button, a menu or a key. */
public final class ExportActions {
    private final Workspace workspace;
    private final ExportList exports;
    private final Drafts drafts;
    private final StartGate gate;
    private final StartGate reloadGate;
    private final Dialogs dialogs;
    private final ObjectBinding<@Nullable TrackedRun> active;
    private final BooleanBinding valid;
    private final BooleanBinding unload;
    private final FollowViewModel following;
    private final Remedies remedies;

    public ExportActions(Workspace workspace, Drafts drafts, StartGate gate, Dialogs dialogs) {
        this.workspace = workspace;
        this.drafts = drafts;
        this.gate = new ReloadQuestion(workspace.history(), dialogs::confirm, gate);
        reloadGate = gate;
        this.dialogs = dialogs;
        exports = workspace.exports();
        active = Bindings.createObjectBinding(
                () -> exports.open().get() == null
                        ? null
                        : workspace.board().active(file()).orElse(null),
                exports.open(),
                workspace.board().changes());
        valid = Bindings.createBooleanBinding(
                () -> exports.open().get() != null && exports.open().get().outline() != null, exports.open());
        unload = Bindings.createBooleanBinding(
                () -> exports.open().get() != null && exports.open().get().isUnload(), exports.open());
        following = new FollowViewModel(workspace, this.gate);
        remedies = new RemedyActions(workspace, this, this.gate, dialogs);
    }

    public Remedies remedies() {
        return remedies;
    }

    /** For a remedy that the selected export's preview has offered. */
    public void apply(Remedy remedy) {
        remedies.apply(file(), remedy);
    }

    BooleanBinding isSelected() {
        return exports.open().isNotNull();
    }

    BooleanBinding isValid() {
        return valid;
    }

    public BooleanBinding isUnload() {
        return unload;
    }

    FollowViewModel following() {
        return following;
    }

    BooleanBinding canDelete() {
        return isSelected().and(active.isNull()).and(following.on().not());
    }

    BooleanBinding canRemove() {
        return canDelete().and(valid).and(unload.not());
    }

    BooleanBinding isActive() {
        return active.isNotNull();
    }

    BooleanBinding canStart() {
        return valid.and(active.isNull());
    }

    BooleanBinding canStop() {
        return Bindings.createBooleanBinding(
                () -> active.get() != null && active.get().canStop(),
                active,
                workspace.board().changes());
    }

    ReadOnlyBooleanProperty isAnyRunning() {
        return workspace.queue().busy();
    }

    void run() {
        run(file(), RunOptions.DEFAULT);
    }

    void runWithOptions() {
        runWithOptions(file(), RunOptions.DEFAULT);
    }

    void runWithOptions(Path file, RunOptions proposed) {
        Function<RunOptions, String> command =
                options -> workspace.workbench().exports().command(file, options);
        dialogs.open(
                text("options.title", Exports.nameOf(file)),
                "options",
                dialog -> new OptionsController(
                        dialog, exports.isUnload(file), proposed, command, options -> run(file, options)));
    }

    /** Broken files are run too, so that each shows its fault in the table. */
    public void runAll() {
        List<Path> files =
                exports.files().get().stream().map(export -> export.path()).toList();
        gate.pass(files, () -> files.forEach(file -> workspace.launcher().run(file, RunOptions.DEFAULT)));
    }

    void stop() {
        workspace.board().active(file()).ifPresent(workspace.queue()::stop);
    }

    void stopAll() {
        workspace.queue().stopAll();
    }

    void refresh() {
        workspace.previews().refresh();
    }

    void check() {
        Path file = file();
        Callable<CheckReport> check = () -> workspace.workbench().operations().check(file);
        dialogs.open(
                text("check.title", Exports.nameOf(file)),
                "check",
                dialog -> new CheckController(
                        dialog, check, workspace.background(), dialogs, remedy -> remedies.apply(file, remedy)));
    }

    void verify() {
        verify(file());
    }

    void verify(Path file) {
        VerifyViewModel model = verification(file);
        if (model.canStart().get()) {
            model.start();
            show(file, model);
        }
    }

    public void showVerification(TrackedRun run) {
        VerifyViewModel model = verification(run.file());
        model.watch(run);
        show(run.file(), model);
    }

    void migrate() {
        migrate(file());
    }

    void migrate(Path file) {
        change(
                file,
                text("migrate.title", Exports.nameOf(file)),
                ChangeController.Kind.MIGRATE,
                keys -> Proposal.toMigrate(workspace.workbench().operations(), file));
    }

    void erase() {
        Path file = file();
        change(
                file,
                text("erase.title", Exports.nameOf(file)),
                ChangeController.Kind.ERASE,
                keys -> Proposal.toErase(workspace.workbench().operations(), file, keys));
    }

    void copyCommand() {
        String command = workspace.workbench().exports().command(file(), RunOptions.DEFAULT);
        Views.copy(command);
        dialogs.announce(Tone.GOOD, text("command.copied"), command);
    }

    public void openFile() {
        dialogs.chooseFile(text("export.open")).ifPresent(exports::select);
    }

    void remove() {
        Path file = file();
        RemoveViewModel model =
                new RemoveViewModel(file, workspace.workbench().operations(), workspace.background(), () -> {
                    workspace.previews().forget(file::equals);
                    workspace.lastRuns().forget(file::equals);
                });
        dialogs.open(
                text("artifacts.title", Exports.nameOf(file)), "remove", dialog -> new RemoveController(dialog, model));
    }

    void delete() {
        Path file = file();
        String name = Exports.nameOf(file);
        Dialogs.Question question =
                unload.get() ? Dialogs.Question.risky("delete.unload", name) : Dialogs.Question.risky("delete", name);
        dialogs.confirm(question, () -> {
            drafts.discard(file);
            exports.delete(file, dialogs::fail);
        });
    }

    void run(Path file, RunOptions options) {
        if (options.reload()) {
            reloadGate.pass(List.of(file), () -> confirmRemovals(file, options));
        } else {
            gate.pass(List.of(file), () -> workspace.launcher().run(file, options));
        }
    }

    /** The answer holds for one run, so options that come from an earlier one do not bring theirs along. */
    private void confirmRemovals(Path file, RunOptions options) {
        workspace
                .background()
                .start(
                        () -> workspace.workbench().operations().removals(file, options),
                        found -> found.ifPresentOrElse(
                                removals -> dialogs.confirm(
                                        Dialogs.Question.risky(
                                                "reload.masks", Exports.nameOf(file), removals.message()),
                                        () -> workspace.launcher().run(file, options.withConfirmed(true))),
                                () -> workspace.launcher().run(file, options.withConfirmed(false))),
                        dialogs::fail);
    }

    private void change(Path file, String title, ChangeController.Kind kind, Function<String, Proposal> look) {
        ChangeViewModel model =
                new ChangeViewModel(look, () -> workspace.previews().forget(file::equals), workspace.background());
        reloadGate.pass(
                List.of(file),
                () -> dialogs.open(
                        title,
                        "change",
                        dialog -> new ChangeController(
                                dialog, kind, model, dialogs, remedy -> remedies.apply(file, remedy))));
    }

    private VerifyViewModel verification(Path file) {
        return new VerifyViewModel(file, workspace, gate);
    }

    private void show(Path file, VerifyViewModel model) {
        dialogs.open(
                text("verify.title", model.export()),
                "verify",
                dialog -> new VerifyController(dialog, model, dialogs, remedy -> remedies.apply(file, remedy)));
    }

    private Path file() {
        return exports.open().get().path();
    }
}
