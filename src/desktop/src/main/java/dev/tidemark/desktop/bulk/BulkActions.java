package dev.tidemark.desktop.bulk;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.Objects.requireNonNull;

import dev.tidemark.desktop.draft.Drafts;
import dev.tidemark.desktop.export.ReloadQuestion;
import dev.tidemark.desktop.model.Condition;
import dev.tidemark.desktop.model.ExportSummary;
import dev.tidemark.desktop.model.StartGate;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.schedule.Freshness;
import dev.tidemark.desktop.schedule.Keeper;
import dev.tidemark.desktop.schedule.SchedulerViewModel;
import dev.tidemark.desktop.schedule.SecretsQuestion;
import dev.tidemark.desktop.ui.Dialogs;
import dev.tidemark.workbench.Workbench;
import dev.tidemark.workbench.editing.BulkEdits;
import dev.tidemark.workbench.editing.ExportFile;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.Exports;
import dev.tidemark.workbench.text.Figures;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What can be done with any number of tables. The page of one export uses it too. */
public final class BulkActions {
    private final Workspace workspace;
    private final Workbench workbench;
    private final Drafts drafts;
    private final StartGate gate;
    private final SchedulerViewModel scheduler;
    private final Dialogs dialogs;

    public BulkActions(
            Workspace workspace, Drafts drafts, StartGate gate, SchedulerViewModel scheduler, Dialogs dialogs) {
        this.workspace = workspace;
        this.drafts = drafts;
        this.gate = new ReloadQuestion(workspace.history(), dialogs::confirm, gate);
        this.scheduler = scheduler;
        this.dialogs = dialogs;
        workbench = workspace.workbench();
    }

    public Targets targets(List<ExportSummary> tables) {
        return Targets.of(tables, workspace.summaries().all().get().values());
    }

    /** An export, or all members of a file. */
    public Targets targets(ExportRef ref) {
        return new Targets(workspace.summaries().within(ref), List.of(ref));
    }

    /** Broken files are run too, so that each shows its fault. What is paused stays so. */
    public void runAll() {
        List<ExportRef> files =
                workspace.exports().files().get().stream().map(ExportFile::ref).toList();
        pass(
                workspace.summaries().all().get().values(),
                () -> workspace.passes().run(files, false));
    }

    public void run(Targets targets) {
        Set<ExportRef> idle = targets.tables().stream()
                .filter(table -> !table.canRun())
                .map(ExportSummary::ref)
                .collect(Collectors.toSet());
        List<ExportRef> refs =
                targets.scopes().stream().filter(ref -> !idle.contains(ref)).toList();
        pass(targets.tables(), () -> workspace.passes().run(refs, true));
    }

    public void stop(Targets targets) {
        workspace.queue().stopAll(Set.copyOf(targets.refs())::contains);
    }

    /** Asks once, with the cost of all. */
    public void verify(Targets targets) {
        List<ExportSummary> tables =
                targets.tables().stream().filter(ExportSummary::canVerify).toList();
        List<ExportSummary> counted =
                tables.stream().filter(table -> table.documents() != null).toList();
        workspace
                .background()
                .inOrder(
                        () -> counted.stream()
                                .mapToDouble(table -> requireNonNull(table.documents())
                                        * workbench.exports().pricePerRead(table.ref()))
                                .sum(),
                        dollars -> dialogs.confirm(
                                new Dialogs.Question(
                                        text(
                                                "verifyMany.title",
                                                tables.size() == 1
                                                        ? tables.get(0).name()
                                                        : text("bulk.tables", tables.size())),
                                        text(
                                                "verifyMany.detail",
                                                counted.stream()
                                                        .mapToLong(table -> requireNonNull(table.documents()))
                                                        .sum(),
                                                dollars == 0 ? text("verifyMany.nothing") : Figures.dollars(dollars),
                                                tables.size() - counted.size()),
                                        text("action.verify"),
                                        false),
                                () -> workspace
                                        .passes()
                                        .verify(tables.stream()
                                                .map(ExportSummary::ref)
                                                .toList())),
                        dialogs::fail);
    }

    public void pause(Targets targets, boolean paused) {
        workspace
                .exports()
                .change(
                        () -> workbench
                                .exports()
                                .bulk(BulkEdits.Overrides.REPLACED)
                                .pause(targets.scopes(), paused),
                        () -> {},
                        dialogs::fail);
    }

    /** Starts from the schedule that they share, if they do. */
    public void schedule(Targets targets) {
        List<String> present = targets.tables().stream()
                .map(ExportSummary::schedule)
                .distinct()
                .toList();
        schedule(targets, present.size() == 1 && !present.get(0).isEmpty() ? present.get(0) : Freshness.HOURLY);
    }

    public void schedule(Targets targets, String proposed) {
        Freshness freshness = new Freshness(proposed);
        dialogs.open(
                text("fresh.title", targets.name()),
                "fresh",
                dialog -> new FreshnessController(
                        dialog, targets, freshness, () -> save(targets, freshness, dialog::close)));
    }

    public void alerts(Targets targets) {
        AlertsViewModel model = new AlertsViewModel(targets, workspace);
        dialogs.open(text("alerts.title", targets.name()), "alerts", dialog -> new AlertsController(dialog, model));
    }

    public void deploy(Targets targets) {
        List<Path> files =
                targets.scopes().stream().map(ExportRef::file).distinct().toList();
        dialogs.open(
                text(
                        "deploy.title",
                        files.size() == 1 ? Exports.nameOf(files.get(0)) : text("bulk.files", files.size())),
                "deploy",
                dialog ->
                        new DeployController(dialog, files, workbench.deployments(), workspace.background(), dialogs));
    }

    public void admit(Targets targets) {
        List<ExportRef> held = targets.tables().stream()
                .filter(table -> table.condition() == Condition.HELD)
                .map(ExportSummary::ref)
                .toList();
        workspace
                .background()
                .start(
                        () -> held.stream().map(workbench.members()::admit).toList(),
                        admitted -> workspace
                                .exports()
                                .reload(() -> workspace.passes().run(held, true)),
                        dialogs::fail);
    }

    public void rename(ExportRef file) {
        Runnable ask = () ->
                name("rename", file, file.name(), name -> workbench.copies().rename(file, name));
        List<ExportRef> unsaved = drafts.files().stream()
                .filter(ref -> ref.file().equals(file.file()))
                .toList();
        if (unsaved.isEmpty()) {
            ask.run();
        } else {
            dialogs.tell(text("quit.drafts.title"), text("rename.drafts", drafts.places(unsaved)));
        }
    }

    public void duplicate(ExportRef file) {
        name(
                "duplicate",
                file,
                file.name() + "-copy",
                name -> workbench.copies().duplicate(file, name));
    }

    public void remove(Targets targets) {
        long files =
                targets.scopes().stream().filter(ref -> ref.member() == null).count();
        dialogs.confirm(
                Dialogs.Question.risky(
                        "removeMany", targets.name(), files, targets.scopes().size() - files),
                () -> {
                    targets.scopes().forEach(drafts::discard);
                    workspace
                            .exports()
                            .change(
                                    () -> targets.scopes().forEach(workbench.exports()::delete),
                                    () -> {},
                                    dialogs::fail);
                });
    }

    private void pass(Collection<ExportSummary> tables, Runnable start) {
        gate.pass(
                tables.stream()
                        .flatMap(table ->
                                Stream.of(table.ref(), ExportRef.of(table.ref().file())))
                        .distinct()
                        .toList(),
                start);
    }

    private void save(Targets targets, Freshness freshness, Runnable done) {
        Targets able = freshness.follows() && !targets.tables().stream().allMatch(ExportSummary::canFollow)
                ? targets(targets.tables().stream()
                        .filter(ExportSummary::canFollow)
                        .toList())
                : targets;
        if (freshness.keeper().get() == Keeper.WINDOW) {
            done.run();
            pass(
                    able.tables(),
                    () -> able.tables().stream()
                            .filter(ExportSummary::canRun)
                            .forEach(table -> workspace.launcher().follow(table.ref())));
            return;
        }
        String schedule = freshness.schedule();
        boolean here = freshness.needsScheduler();
        new SecretsQuestion(workspace.background(), dialogs::confirm)
                .pass(
                        () -> here ? workbench.unattendedSecrets().of(able.scopes()) : List.of(),
                        () -> workspace
                                .exports()
                                .change(
                                        () -> workbench
                                                .exports()
                                                .bulk(BulkEdits.Overrides.REPLACED)
                                                .schedule(able.scopes(), schedule),
                                        () -> {
                                            done.run();
                                            if (here) {
                                                scheduler.ensure(dialogs::fail);
                                            }
                                        },
                                        dialogs::fail),
                        dialogs::fail);
    }

    private void name(String key, ExportRef file, String proposed, Function<String, ExportRef> work) {
        dialogs.open(
                text(key + ".title", file.name()),
                "name",
                dialog -> new NameController(dialog, key, proposed, (name, refused) -> {
                    boolean onItsPage = workspace.exports().selected().get() != null;
                    workspace
                            .background()
                            .inOrder(
                                    () -> work.apply(name),
                                    named -> {
                                        dialog.close();
                                        workspace.history().reload();
                                        if (onItsPage) {
                                            workspace.exports().select(named);
                                        } else {
                                            workspace.exports().reload();
                                        }
                                    },
                                    refused);
                }));
    }
}
