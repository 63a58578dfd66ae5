package dev.tidemark.desktop.setup;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.Objects.requireNonNull;

import dev.tidemark.api.RunOptions;
import dev.tidemark.desktop.model.ConnectionList;
import dev.tidemark.desktop.model.Pick;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.task.Problem;
import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.editing.ExportOutline;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.NewExports;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.IntegerProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleIntegerProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ChangeListener;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import org.jspecify.annotations.Nullable;

/** One export for each ticked collection or index, all into one destination. */
final class NewExportsViewModel {
    private static final int SAMPLED_AT_ONCE = 4;

    private final Workspace workspace;
    private final List<Candidate> candidates;
    private final Deque<Candidate> waiting = new ArrayDeque<>();
    private final List<Runnable> interrupts = new ArrayList<>();
    private final IntegerProperty unadvised = new SimpleIntegerProperty();
    private final ObservableList<Connection> destinations = FXCollections.observableArrayList();
    private final ChangeListener<List<Connection>> listener = (observable, before, now) -> showDestinations(now);
    private final ObjectProperty<@Nullable Connection> destination = new SimpleObjectProperty<>();
    private final StringProperty mode = new SimpleStringProperty(ExportOutline.MODES.get(0));
    private final StringProperty staging = new SimpleStringProperty("");
    private final ObjectProperty<@Nullable Problem> problem = new SimpleObjectProperty<>();
    private final BooleanProperty unsampled = new SimpleBooleanProperty();
    private final BooleanProperty writing = new SimpleBooleanProperty();
    private boolean left;

    NewExportsViewModel(List<Pick> picks, Workspace workspace) {
        this.workspace = workspace;
        candidates = picks.stream().map(Candidate::new).toList();
        workspace.connections().all().addListener(listener);
        showDestinations(workspace.connections().all().get());
        sample();
    }

    List<Candidate> candidates() {
        return candidates;
    }

    ObservableList<Connection> destinations() {
        return destinations;
    }

    ObjectProperty<@Nullable Connection> destination() {
        return destination;
    }

    StringProperty mode() {
        return mode;
    }

    StringProperty staging() {
        return staging;
    }

    ReadOnlyObjectProperty<@Nullable Problem> problem() {
        return problem;
    }

    /** Whether a source could not be sampled. Its export is not made, as it would silently lack a cursor. */
    BooleanBinding canSampleAgain() {
        return unsampled.and(unadvised.isEqualTo(0));
    }

    BooleanBinding ready() {
        return destination
                .isNotNull()
                .and(unadvised.isEqualTo(0))
                .and(unsampled.not())
                .and(writing.not());
    }

    void sample() {
        problem.set(null);
        unsampled.set(false);
        candidates.stream()
                .filter(candidate -> candidate.advice().get() == null)
                .forEach(waiting::add);
        unadvised.set(waiting.size());
        for (int started = 0; started < SAMPLED_AT_ONCE; started++) {
            sampleNext();
        }
    }

    /** @param done is given the exports that were there already, which are neither changed nor run */
    void create(boolean run, Consumer<List<ExportRef>> done) {
        NewExports.Target target = new NewExports.Target(
                requireNonNull(destination.get()),
                null,
                mode.get(),
                staging.get().isBlank() ? null : staging.get().strip());
        Map<Connection, List<NewExports.Choice>> choices = candidates.stream()
                .collect(Collectors.groupingBy(
                        candidate -> candidate.pick().source(),
                        LinkedHashMap::new,
                        Collectors.mapping(Candidate::choice, Collectors.toList())));
        writing.set(true);
        workspace
                .background()
                .inOrder(
                        () -> write(choices, target),
                        created -> {
                            workspace.exports().select(created.get(0).ref());
                            if (run) {
                                files(created, true)
                                        .forEach(ref -> workspace.launcher().run(ref, RunOptions.DEFAULT));
                            }
                            done.accept(files(created, false));
                        },
                        failure -> {
                            writing.set(false);
                            problem.set(failure);
                        });
    }

    void leave() {
        left = true;
        interrupts.forEach(Runnable::run);
        workspace.connections().all().removeListener(listener);
    }

    private static List<ExportRef> files(List<NewExports.Created> created, boolean isNew) {
        return created.stream()
                .filter(export -> export.isNew() == isNew)
                .map(NewExports.Created::ref)
                .toList();
    }

    private List<NewExports.Created> write(Map<Connection, List<NewExports.Choice>> choices, NewExports.Target target) {
        List<NewExports.Created> created = new ArrayList<>();
        choices.forEach((source, chosen) ->
                created.addAll(workspace.workbench().newExports().create(source, chosen, target)));
        return created;
    }

    private void sampleNext() {
        Candidate next = waiting.poll();
        if (next == null || left) {
            return;
        }
        Pick pick = next.pick();
        interrupts.add(workspace
                .background()
                .start(
                        () -> workspace.workbench().discovery().suggestCursor(pick.source(), pick.entry()),
                        advice -> {
                            next.advise(advice);
                            unadvised.set(unadvised.get() - 1);
                            sampleNext();
                        },
                        failure -> {
                            problem.set(new Problem(
                                    text("check.finding", pick.entry(), failure.cause()),
                                    failure.remedy(),
                                    failure.isTransient()));
                            unsampled.set(true);
                            unadvised.set(unadvised.get() - 1 - waiting.size());
                            waiting.clear();
                        }));
    }

    private void showDestinations(List<Connection> all) {
        List<Connection> found =
                all.stream().filter(connection -> !connection.type().isSource()).toList();
        Connection chosen = ConnectionList.choose(found, destinations, destination.get());
        destinations.setAll(found);
        destination.set(chosen);
    }
}
