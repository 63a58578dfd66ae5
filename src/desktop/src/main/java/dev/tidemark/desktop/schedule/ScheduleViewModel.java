package dev.tidemark.desktop.schedule;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.desktop.draft.Draft;
import dev.tidemark.desktop.draft.Drafts;
import dev.tidemark.desktop.draft.TabDrafts;
import dev.tidemark.desktop.model.OpenExport;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.runs.Outcome;
import dev.tidemark.desktop.task.Problem;
import dev.tidemark.desktop.ui.Dialogs;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.editing.ExportOutline;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.schedules.WebhookAddresses;
import java.time.Instant;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.binding.StringBinding;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** The selected export's schedule and webhook, written only on request: half a typed schedule may be legal, and would run. */
public final class ScheduleViewModel {
    /** @param zoneError empty when there is none */
    record Outlook(Forecast runs, Forecast repairs, String zoneError) {
        boolean isSound() {
            return runs.error().isEmpty() && repairs.error().isEmpty() && zoneError.isEmpty();
        }
    }

    private final Workspace workspace;
    private final TabDrafts<ScheduleForm> drafts;
    private final StringProperty run = new SimpleStringProperty("");
    private final StringProperty repair = new SimpleStringProperty("");
    private final StringProperty zone = new SimpleStringProperty("");
    private final StringProperty webhook = new SimpleStringProperty("");
    private final StringProperty heartbeat = new SimpleStringProperty("");
    private final BooleanProperty paused = new SimpleBooleanProperty();
    private final SecretsQuestion secrets;
    private final TestMessage test;
    private final ObjectProperty<ScheduleForm> saved = new SimpleObjectProperty<>(ScheduleForm.EMPTY);
    private final ObjectProperty<Outlook> outlook = new SimpleObjectProperty<>();
    private final ObjectProperty<@Nullable Problem> problem = new SimpleObjectProperty<>();
    private final ObjectProperty<@Nullable Punctuality> punctuality = new SimpleObjectProperty<>();
    private final BooleanBinding changed = Bindings.createBooleanBinding(
            () -> !typed().equals(saved.get()), run, repair, zone, paused, webhook, heartbeat, saved);
    private final StringBinding webhookError =
            Bindings.createStringBinding(() -> judge(ScheduleForm::webhook), webhook, saved);
    private final StringBinding heartbeatError =
            Bindings.createStringBinding(() -> judge(ScheduleForm::heartbeat), heartbeat, saved);

    private boolean filling;

    public ScheduleViewModel(Workspace workspace, Drafts drafts, BiConsumer<Dialogs.Question, Runnable> ask) {
        secrets = new SecretsQuestion(workspace.background(), ask);
        test = new TestMessage(workspace);
        this.workspace = workspace;
        this.drafts = drafts.forTab(text("tab.schedule"));
        ObservableValue<@Nullable OpenExport> open = workspace.exports().open();
        open.addListener((observable, before, now) -> {
            if (before == null || now == null || !before.ref().equals(now.ref())) {
                problem.set(null);
                test.clear();
                fill(ScheduleForm.EMPTY);
            }
            showFile();
        });
        showFile();
        Views.followAll(this::keepDraft, run, repair, zone, paused, webhook, heartbeat);
        Views.followAll(this::foresee, run, repair, zone, workspace.now());
        Views.followAll(
                () -> punctuality.set(
                        open.map(export -> Punctuality.of(export, workspace)).getValue()),
                open,
                workspace.now(),
                workspace.summaries().all(),
                workspace.timetable().statuses());
    }

    StringProperty run() {
        return run;
    }

    StringProperty repair() {
        return repair;
    }

    StringProperty zone() {
        return zone;
    }

    StringProperty webhook() {
        return webhook;
    }

    StringProperty heartbeat() {
        return heartbeat;
    }

    BooleanProperty paused() {
        return paused;
    }

    StringBinding heartbeatError() {
        return heartbeatError;
    }

    /** Empty when there is none. */
    StringBinding webhookError() {
        return webhookError;
    }

    ReadOnlyObjectProperty<Outlook> outlook() {
        return outlook;
    }

    ReadOnlyObjectProperty<@Nullable Punctuality> punctuality() {
        return punctuality;
    }

    /** Why the schedule was not saved. */
    ReadOnlyObjectProperty<@Nullable Problem> problem() {
        return problem;
    }

    ObservableValue<Boolean> canFollow() {
        return workspace
                .exports()
                .open()
                .map(OpenExport::outline)
                .map(ExportOutline::canFollow)
                .orElse(false);
    }

    /** Files are not repaired. */
    ObservableValue<Boolean> offersRepair() {
        return workspace.exports().open().map(export -> !export.isUnload()).orElse(true);
    }

    /** A test goes to the addresses that are saved. */
    BooleanBinding canTest() {
        return changed.not().and(webhook.isNotEmpty().or(heartbeat.isNotEmpty()));
    }

    ObservableValue<Outcome> tested() {
        return test.outcome();
    }

    BooleanBinding changed() {
        return changed;
    }

    BooleanBinding canSave() {
        return Bindings.createBooleanBinding(
                () -> changed.get()
                        && outlook.get().isSound()
                        && webhookError.get().isEmpty()
                        && heartbeatError.get().isEmpty(),
                changed,
                outlook,
                webhookError,
                heartbeatError);
    }

    void save() {
        ExportRef ref = ref();
        ScheduleForm base = saved.get();
        ScheduleForm sent = typed();
        problem.set(null);
        secrets.pass(
                () -> sent.startsWork(base)
                        ? workspace.workbench().unattendedSecrets().of(List.of(ref))
                        : List.of(),
                () -> write(ref, base, sent),
                problem::set);
    }

    private void write(ExportRef ref, ScheduleForm base, ScheduleForm sent) {
        workspace
                .background()
                .inOrder(
                        () -> sent.save(ref, base, workspace.workbench()),
                        written -> {
                            // What was typed while the file was being written stays a draft.
                            ScheduleForm newest = drafts.of(ref, base).typed();
                            show(ref, new Draft<>(written, newest.rebase(sent, written)));
                            workspace.exports().reload();
                        },
                        problem::set);
    }

    void revert() {
        problem.set(null);
        drafts.discard(ref());
        fill(saved.get());
    }

    void test() {
        test.send(ref());
    }

    private void showFile() {
        OpenExport export = workspace.exports().open().get();
        if (export != null) {
            ScheduleForm inFile = ScheduleForm.read(export.text(), export.ref());
            Draft<ScheduleForm> draft = drafts.of(export.ref(), inFile);
            show(export.ref(), new Draft<>(inFile, draft.typed().rebase(draft.base(), inFile)));
        }
    }

    private void show(ExportRef ref, Draft<ScheduleForm> draft) {
        drafts.put(ref, draft);
        OpenExport export = workspace.exports().open().get();
        if (export != null && export.ref().equals(ref)) {
            saved.set(draft.base());
            // Filling would take away a space that has just been typed.
            if (!draft.typed().equals(typed())) {
                fill(draft.typed());
            }
        }
    }

    private void fill(ScheduleForm form) {
        filling = true;
        run.set(form.run());
        repair.set(form.repair());
        zone.set(form.zone());
        paused.set(form.paused());
        webhook.set(form.webhook());
        heartbeat.set(form.heartbeat());
        filling = false;
    }

    private void keepDraft() {
        if (!filling && workspace.exports().open().get() != null) {
            drafts.put(ref(), new Draft<>(saved.get(), typed()));
        }
    }

    private void foresee() {
        Instant now = workspace.now().getValue();
        String zoneError = Forecast.of("every 1h", zone.get(), now).error();
        Forecast unknown = new Forecast(List.of(), "");
        outlook.set(
                zoneError.isEmpty()
                        ? new Outlook(
                                Forecast.of(run.get(), zone.get(), now), Forecast.of(repair.get(), zone.get(), now), "")
                        : new Outlook(unknown, unknown, zoneError));
    }

    /** What stands for a saved address need not be one. */
    private String judge(Function<ScheduleForm, String> address) {
        String typed = address.apply(typed());
        return typed.equals(address.apply(saved.get()))
                ? ""
                : WebhookAddresses.objection(typed).orElse("");
    }

    private ScheduleForm typed() {
        return new ScheduleForm(run.get(), repair.get(), zone.get(), paused.get(), webhook.get(), heartbeat.get());
    }

    private ExportRef ref() {
        return workspace.exports().open().get().ref();
    }
}
