package dev.tidemark.desktop.keep;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.Objects.requireNonNull;

import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.schedule.Freshness;
import dev.tidemark.desktop.schedule.SecretsQuestion;
import dev.tidemark.desktop.task.Loader;
import dev.tidemark.desktop.task.Problem;
import dev.tidemark.workbench.Workbench;
import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.discovery.Discovery;
import dev.tidemark.workbench.editing.ExportFile;
import dev.tidemark.workbench.editing.ExportOutline;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.NewExports;
import dev.tidemark.workbench.members.SetEstimate;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** From two connections to one export file for a whole database, in three steps. Nothing is written before the last. */
public final class KeepViewModel {
    enum Step {
        CONNECT,
        CHOOSE,
        REVIEW
    }

    private static final Duration AFTER_TYPING = Duration.ofMillis(250);

    private final Workspace workspace;
    private final Workbench workbench;
    private final SecretsQuestion secrets;
    private final Runnable ensureScheduler;
    private final ObjectProperty<Step> step = new SimpleObjectProperty<>(Step.CONNECT);
    private final ObjectProperty<@Nullable Connection> source = new SimpleObjectProperty<>();
    private final ObjectProperty<@Nullable Connection> destination = new SimpleObjectProperty<>();
    private final StringProperty name = new SimpleStringProperty("");
    private final KeptEntries selection = new KeptEntries();
    private final Freshness freshness = new Freshness(Freshness.HOURLY);
    private final Loader<List<Discovery.Entry>> listing;
    private final Loader<SetEstimate> estimate;
    private final ObjectProperty<@Nullable Problem> refusal = new SimpleObjectProperty<>();
    private final BooleanProperty writing = new SimpleBooleanProperty();

    public KeepViewModel(
            Workspace workspace, @Nullable Connection first, SecretsQuestion secrets, Runnable ensureScheduler) {
        this.workspace = workspace;
        this.secrets = secrets;
        this.ensureScheduler = ensureScheduler;
        workbench = workspace.workbench();
        listing = new Loader<>(workspace.background());
        estimate = new Loader<>(workspace.background());
        source.addListener((observable, before, now) -> {
            listing.show(null);
            name.set(now == null ? "" : freeName(NewExports.nameFor(now.name())));
        });
        source.set(first);
        freshness.when().addListener((observable, before, now) -> {
            if (step.get() == Step.REVIEW && freshness.error().get().isEmpty()) {
                estimate(AFTER_TYPING);
            }
        });
    }

    ReadOnlyObjectProperty<Step> step() {
        return step;
    }

    ObservableValue<List<Connection>> connections() {
        return workspace.connections().all();
    }

    ObjectProperty<@Nullable Connection> source() {
        return source;
    }

    ObjectProperty<@Nullable Connection> destination() {
        return destination;
    }

    StringProperty name() {
        return name;
    }

    KeptEntries selection() {
        return selection;
    }

    Freshness freshness() {
        return freshness;
    }

    Loader<List<Discovery.Entry>> listing() {
        return listing;
    }

    Loader<SetEstimate> estimate() {
        return estimate;
    }

    /** Why the file was not written. */
    ReadOnlyObjectProperty<@Nullable Problem> refusal() {
        return refusal;
    }

    /** Nothing starts before its cost has been shown. */
    BooleanBinding canGoOn() {
        return Bindings.createBooleanBinding(
                () -> switch (step.get()) {
                    case CONNECT ->
                        source.get() != null
                                && destination.get() != null
                                && !name.get().isBlank();
                    case CHOOSE ->
                        listing.value().get() != null
                                && !selection.ticked().get().isEmpty();
                    case REVIEW ->
                        estimate.value().get() != null
                                && !estimate.busy().get()
                                && freshness.error().get().isEmpty()
                                && !writing.get();
                },
                step,
                source,
                destination,
                name,
                listing.value(),
                selection.ticked(),
                estimate.value(),
                estimate.busy(),
                freshness.error(),
                writing);
    }

    void back() {
        leave();
        refusal.set(null);
        step.set(step.get() == Step.REVIEW ? Step.CHOOSE : Step.CONNECT);
    }

    /** @param started called after the last step */
    void goOn(Runnable started) {
        refusal.set(null);
        switch (step.get()) {
            case CONNECT -> {
                step.set(Step.CHOOSE);
                if (listing.value().get() == null) {
                    list();
                }
            }
            case CHOOSE -> {
                step.set(Step.REVIEW);
                estimate.show(null);
                estimate(Duration.ZERO);
            }
            case REVIEW -> start(started);
        }
    }

    void list() {
        Connection from = requireNonNull(source.get());
        listing.load(() -> workbench.discovery().whole(from), selection::offer);
    }

    void estimate(Duration pause) {
        ExportRef file = unsaved();
        String text = fileText();
        estimate.loadAfter(
                pause,
                () -> workbench.estimates().of(file, text),
                found -> freshness.canFollow().set(found.canFollow()));
    }

    void leave() {
        listing.cancel();
        estimate.cancel();
    }

    private void start(Runnable started) {
        String chosen = name.get().strip();
        ExportRef unsaved = unsaved();
        String text = fileText();
        SetEstimate shown = requireNonNull(estimate.value().get());
        boolean here = freshness.needsScheduler();
        // A follower catches up by itself, and a run beside it would read everything a second time.
        boolean runsHere = (here && !freshness.follows()) || freshness.schedule() == null;
        Runnable write = () -> {
            writing.set(true);
            workspace
                    .background()
                    .inOrder(
                            () -> workbench
                                    .newExports()
                                    .createWhole(
                                            chosen, text, workbench.exports().folder()),
                            created -> workspace.exports().reload(() -> {
                                ExportRef file = created.ref();
                                if (!created.isNew()) {
                                    writing.set(false);
                                    refusal.set(new Problem(
                                            text("keep.exists", file.name()), text("keep.exists.remedy"), false));
                                    return;
                                }
                                workspace.exports().files().get().stream()
                                        .filter(each -> each.ref().equals(file))
                                        .forEach(each -> workspace.estimates().keep(each, shown));
                                started.run();
                                workspace.navigation().overview();
                                if (runsHere) {
                                    workspace.passes().run(List.of(file), true);
                                }
                                if (here) {
                                    ensureScheduler.run();
                                }
                            }),
                            problem -> {
                                writing.set(false);
                                refusal.set(problem);
                            });
        };
        secrets.pass(() -> here ? workbench.unattendedSecrets().of(unsaved, text) : List.of(), write, refusal::set);
    }

    private String fileText() {
        Connection from = requireNonNull(source.get());
        return NewExports.wholeText(
                from,
                selection.patterns(from.type().hasChildren()),
                selection.exceptions(),
                new NewExports.Target(requireNonNull(destination.get()), null, ExportOutline.MODES.get(0), null),
                freshness.schedule());
    }

    private ExportRef unsaved() {
        return ExportRef.of(workbench.exports().folder().resolve(NewExports.nameFor(name.get()) + ".yaml"));
    }

    private String freeName(String wanted) {
        Set<String> taken =
                workspace.exports().files().get().stream().map(ExportFile::name).collect(Collectors.toSet());
        return IntStream.iterate(1, number -> number + 1)
                .mapToObj(number -> number == 1 ? wanted : wanted + "_" + number)
                .filter(candidate -> !taken.contains(candidate))
                .findFirst()
                .orElseThrow();
    }
}
