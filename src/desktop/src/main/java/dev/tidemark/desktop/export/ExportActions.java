package dev.tidemark.desktop.export;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.api.CheckReport;
import dev.tidemark.api.Remedy;
import dev.tidemark.api.RunOptions;
import dev.tidemark.desktop.bulk.BulkActions;
import dev.tidemark.desktop.change.ChangeController;
import dev.tidemark.desktop.change.ChangeViewModel;
import dev.tidemark.desktop.change.Proposal;
import dev.tidemark.desktop.check.CheckController;
import dev.tidemark.desktop.check.VerifyController;
import dev.tidemark.desktop.check.VerifyViewModel;
import dev.tidemark.desktop.draft.Drafts;
import dev.tidemark.desktop.model.ExportList;
import dev.tidemark.desktop.model.StartGate;
import dev.tidemark.desktop.model.TrackedRun;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.remove.RemoveController;
import dev.tidemark.desktop.remove.RemoveViewModel;
import dev.tidemark.desktop.schedule.Freshness;
import dev.tidemark.desktop.setup.Setup;
import dev.tidemark.desktop.ui.Dialogs;
import dev.tidemark.desktop.ui.Tone;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.editing.ExportRef;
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
    private final BulkActions bulk;
    private final Dialogs dialogs;
    private final BooleanBinding set;
    private final ObjectBinding<@Nullable TrackedRun> active;
    private final BooleanBinding valid;
    private final BooleanBinding unload;
    private final FollowViewModel following;
    private final RemedyActions remedies;

    public ExportActions(
            Workspace workspace, Drafts drafts, StartGate gate, BulkActions bulk, Setup setup, Dialogs dialogs) {
        this.bulk = bulk;
        this.workspace = workspace;
        this.drafts = drafts;
        this.gate = new ReloadQuestion(workspace.history(), dialogs::confirm, gate);
        reloadGate = gate;
        this.dialogs = dialogs;
        exports = workspace.exports();
        active = Bindings.createObjectBinding(
                () -> exports.open().get() == null
                        ? null
                        : workspace.board().active(ref()).orElse(null),
                exports.open(),
                workspace.board().changes());
        valid = Bindings.createBooleanBinding(
                () -> exports.open().get() != null && exports.open().get().outline() != null, exports.open());
        unload = Bindings.createBooleanBinding(
                () -> exports.open().get() != null && exports.open().get().isUnload(), exports.open());
        set = Bindings.createBooleanBinding(
                () -> exports.open().get() != null && exports.open().get().isSet(), exports.open());
        following = new FollowViewModel(workspace, (ref, proposed) -> bulk.schedule(bulk.targets(ref), proposed));
        remedies = new RemedyActions(workspace, this, this.gate, setup, dialogs);
    }

    public RemedyActions remedies() {
        return remedies;
    }

    /** For a remedy that the selected export's preview has offered. */
    public void apply(Remedy remedy) {
        remedies.apply(ref(), remedy);
    }

    Drafts drafts() {
        return drafts;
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

    /** Whether it is a file of many members, for which only what concerns them all is offered. */
    BooleanBinding isSet() {
        return set;
    }

    FollowViewModel following() {
        return following;
    }

    BooleanBinding canDelete() {
        return isSelected().and(active.isNull()).and(following.on().not());
    }

    BooleanBinding canRemove() {
        return canDelete().and(valid).and(unload.not()).and(set.not());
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

    BooleanBinding hasExports() {
        return exports.files().isNotEqualTo(List.of());
    }

    ReadOnlyBooleanProperty isAnyRunning() {
        return workspace.queue().busy();
    }

    void run() {
        run(ref(), RunOptions.DEFAULT);
    }

    void runWithOptions() {
        runWithOptions(ref(), RunOptions.DEFAULT);
    }

    void runWithOptions(ExportRef ref, RunOptions proposed) {
        Function<RunOptions, String> command =
                options -> workspace.workbench().exports().command(ref, options);
        dialogs.open(
                text("options.title", ref.name()),
                "options",
                dialog -> new OptionsController(
                        dialog, exports.isUnload(ref), proposed, command, options -> run(ref, options)));
    }

    void runAll() {
        bulk.runAll();
    }

    void follow(ExportRef ref) {
        bulk.schedule(bulk.targets(ref), Freshness.FOLLOW);
    }

    void deploy() {
        bulk.deploy(bulk.targets(ref()));
    }

    void rename() {
        bulk.rename(ExportRef.of(ref().file()));
    }

    void duplicate() {
        bulk.duplicate(ExportRef.of(ref().file()));
    }

    void stop() {
        workspace.board().active(ref()).ifPresent(workspace.queue()::stop);
    }

    void stopAll() {
        workspace.queue().stopAll();
    }

    void refresh() {
        workspace.previews().refresh();
    }

    void check() {
        ExportRef ref = ref();
        Callable<CheckReport> check = () -> workspace.workbench().operations().check(ref);
        dialogs.open(
                text("check.title", ref.name()),
                "check",
                dialog -> new CheckController(
                        dialog, check, workspace.background(), dialogs, remedy -> remedies.apply(ref, remedy)));
    }

    void verify() {
        if (set.get()) {
            bulk.verify(bulk.targets(ref()));
        } else {
            verify(ref());
        }
    }

    void verify(ExportRef ref) {
        VerifyViewModel model = verification(ref);
        if (model.canStart().get()) {
            model.start();
            show(ref, model);
        }
    }

    public void showVerification(TrackedRun run) {
        VerifyViewModel model = verification(run.ref());
        model.watch(run);
        show(run.ref(), model);
    }

    void migrate() {
        migrate(ref());
    }

    void migrate(ExportRef ref) {
        change(
                ref,
                text("migrate.title", ref.name()),
                ChangeController.Kind.MIGRATE,
                keys -> Proposal.toMigrate(workspace.workbench().operations(), ref));
    }

    void erase() {
        ExportRef ref = ref();
        change(
                ref,
                text("erase.title", ref.name()),
                ChangeController.Kind.ERASE,
                keys -> Proposal.toErase(workspace.workbench().operations(), ref, keys));
    }

    void copyCommand() {
        String command = workspace.workbench().exports().command(ref(), RunOptions.DEFAULT);
        Views.copy(command);
        dialogs.announce(Tone.GOOD, text("command.copied"), command);
    }

    public void openFile() {
        dialogs.chooseFile(text("export.open")).map(ExportRef::of).ifPresent(exports::select);
    }

    void remove() {
        ExportRef ref = ref();
        RemoveViewModel model =
                new RemoveViewModel(ref, workspace.workbench().operations(), workspace.background(), () -> {
                    workspace.previews().forget(ref::equals);
                    workspace.statuses().forget(ref::equals);
                });
        dialogs.open(text("artifacts.title", ref.name()), "remove", dialog -> new RemoveController(dialog, model));
    }

    void delete() {
        ExportRef ref = ref();
        if (set.get() || ref.member() != null) {
            bulk.remove(bulk.targets(ref));
            return;
        }
        String name = ref.name();
        Dialogs.Question question =
                unload.get() ? Dialogs.Question.risky("delete.unload", name) : Dialogs.Question.risky("delete", name);
        dialogs.confirm(question, () -> {
            drafts.discard(ref);
            exports.delete(ref, dialogs::fail);
        });
    }

    void run(ExportRef ref, RunOptions options) {
        if (exports.isSet(ref)) {
            bulk.run(bulk.targets(ref));
        } else if (options.reload()) {
            reloadGate.pass(List.of(ref), () -> confirmRemovals(ref, options));
        } else {
            gate.pass(List.of(ref), () -> workspace.launcher().run(ref, options));
        }
    }

    /** The answer holds for one run, so options that come from an earlier one do not bring theirs along. */
    private void confirmRemovals(ExportRef ref, RunOptions options) {
        workspace
                .background()
                .start(
                        () -> workspace.workbench().operations().removals(ref, options),
                        found -> found.ifPresentOrElse(
                                removals -> dialogs.confirm(
                                        Dialogs.Question.risky("reload.masks", ref.name(), removals.message()),
                                        () -> workspace.launcher().run(ref, options.withConfirmed(true))),
                                () -> workspace.launcher().run(ref, options.withConfirmed(false))),
                        dialogs::fail);
    }

    private void change(ExportRef ref, String title, ChangeController.Kind kind, Function<String, Proposal> look) {
        ChangeViewModel model =
                new ChangeViewModel(look, () -> workspace.previews().forget(ref::equals), workspace.background());
        reloadGate.pass(
                List.of(ref),
                () -> dialogs.open(
                        title,
                        "change",
                        dialog -> new ChangeController(
                                dialog, kind, model, dialogs, remedy -> remedies.apply(ref, remedy))));
    }

    private VerifyViewModel verification(ExportRef ref) {
        return new VerifyViewModel(ref, workspace, gate);
    }

    private void show(ExportRef ref, VerifyViewModel model) {
        dialogs.open(
                text("verify.title", model.export()),
                "verify",
                dialog -> new VerifyController(dialog, model, dialogs, remedy -> remedies.apply(ref, remedy)));
    }

    private ExportRef ref() {
        return exports.open().get().ref();
    }
}
