package dev.tidemark.desktop.export;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tidemark.api.DateRange;
import dev.tidemark.api.Remedy;
import dev.tidemark.api.RunOptions;
import dev.tidemark.desktop.model.Remedies;
import dev.tidemark.desktop.model.StartGate;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.setup.Setup;
import dev.tidemark.desktop.task.SettingRemedies;
import dev.tidemark.desktop.text.Texts;
import dev.tidemark.desktop.ui.Dialogs;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.history.RunRecord;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Carries out remedies. None changes a table or a file before the user has seen what it will do. */
public final class RemedyActions implements Remedies {
    private final Workspace workspace;
    private final ExportActions actions;
    private final StartGate gate;
    private final Setup setup;
    private final Dialogs dialogs;
    private Consumer<String> editor = setting -> {};

    RemedyActions(Workspace workspace, ExportActions actions, StartGate gate, Setup setup, Dialogs dialogs) {
        this.setup = setup;
        this.workspace = workspace;
        this.actions = actions;
        this.gate = gate;
        this.dialogs = dialogs;
    }

    /** @param shown shows a setting of the selected export */
    void editWith(Consumer<String> shown) {
        editor = shown;
    }

    @Override
    public void apply(ExportRef ref, Remedy remedy) {
        // Deletes that wait are settled only by a run.
        if (remedy.action() == Remedy.Action.SET && !"deletes".equals(remedy.setting())) {
            set(ref, remedy, false, () -> {});
        } else {
            applyAfter(ref, RunRecord.Kind.RUN, RunOptions.DEFAULT, remedy);
        }
    }

    @Override
    public void applyAfter(ExportRef ref, RunRecord.Kind kind, RunOptions options, Remedy remedy) {
        switch (remedy.action()) {
            case RELOAD -> actions.runWithOptions(ref, options.withReload(true));
            case RESTART -> actions.runWithOptions(ref, options.withRestart(true));
            case NEW_HASH_KEY ->
                actions.runWithOptions(ref, options.withReload(true).withNewHashKey(true));
            case SINCE -> actions.runWithOptions(ref, options.withSince(remedy.value()));
            case UNTIL -> actions.runWithOptions(ref, options.withUntil(remedy.value()));
            case DATE ->
                actions.runWithOptions(
                        ref, options.withDates(remedy.value() == null ? null : DateRange.parse(remedy.value())));
            case ALLOW_DELETES ->
                dialogs.confirm(
                        Dialogs.Question.risky("deletes", ref.name()),
                        () -> again(ref, kind, options.withAllowDeletes(true)));
            case CONFIRM -> actions.run(ref, options.withReload(true));
            case REPAIR -> actions.verify(ref);
            case MIGRATE -> actions.migrate(ref);
            case FOLLOW -> actions.follow(ref);
            case ADMIT ->
                dialogs.confirm(
                        Dialogs.Question.risky("remedy.admit", requireNonNullElse(remedy.value(), ref.name())),
                        () -> admit(ref, remedy.value()));
            case SET -> set(ref, remedy, true, () -> again(ref, kind, options));
            case DEBUG -> throw new IllegalArgumentException("The window has no button for the logs");
        }
    }

    /** @param name the member's, with that of its file before it; null for the export at hand */
    private void admit(ExportRef ref, @Nullable String name) {
        ExportRef member = name == null ? ref : new ExportRef(ref.file(), name.substring(name.lastIndexOf('.') + 1));
        workspace
                .background()
                .start(
                        () -> workspace.workbench().members().admit(member),
                        admitted -> workspace.exports().reload(),
                        dialogs::fail);
    }

    private void again(ExportRef ref, RunRecord.Kind kind, RunOptions options) {
        if (kind == RunRecord.Kind.REPAIR) {
            gate.pass(List.of(ref), () -> workspace.launcher().repair(ref, options.allowDeletes()));
        } else {
            actions.run(ref, options);
        }
    }

    private void set(ExportRef ref, Remedy remedy, boolean runs, Runnable then) {
        if (SettingRemedies.isEdit(remedy)) {
            lead(ref, requireNonNull(remedy.setting()));
            return;
        }
        String setting = requireNonNull(remedy.setting());
        String value = requireNonNull(remedy.value());
        String ownWords = "remedy.set." + setting + "." + value + ".detail";
        Dialogs.Question question = new Dialogs.Question(
                text("set.title", setting, value, ref.name()),
                Texts.BUNDLE.containsKey(ownWords) ? text(ownWords) : text("set.detail"),
                runs ? text("set.confirm.run") : text("action.save"),
                true);
        // The third part of a path may be a document's field, whose name has dots of its own.
        List<String> path = List.of(setting.split("\\.", 3));
        dialogs.confirm(
                question, () -> workspace.exports().edit(ref, text -> text.with(path, value), then, dialogs::fail));
    }

    private void lead(ExportRef ref, String setting) {
        if (setting.equals(SettingRemedies.CONNECTION)) {
            setup.manageConnections();
        } else {
            workspace.exports().select(ref);
            workspace.exports().afterEdits(() -> editor.accept(setting));
        }
    }
}
