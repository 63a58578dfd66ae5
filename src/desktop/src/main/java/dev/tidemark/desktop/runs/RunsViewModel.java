package dev.tidemark.desktop.runs;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.stream.Collectors.joining;

import dev.tidemark.desktop.model.Launcher;
import dev.tidemark.desktop.model.RunBoard;
import dev.tidemark.desktop.model.RunQueue;
import dev.tidemark.desktop.model.RunState;
import dev.tidemark.desktop.model.StartGate;
import dev.tidemark.desktop.model.TrackedRun;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.history.RunRecord;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.collections.ListChangeListener;
import javafx.scene.control.TreeItem;
import org.jspecify.annotations.Nullable;

/** The board as a tree, and what can be done with the chosen run. */
public final class RunsViewModel {
    private final RunBoard board;
    private final RunQueue queue;
    private final Launcher launcher;
    private final StartGate gate;
    private final Predicate<ExportRef> isSet;
    private final ObservableValue<@Nullable ExportRef> shown;
    private final TreeItem<RunRow> root = new TreeItem<>();
    private final ObjectProperty<@Nullable TrackedRun> chosen = new SimpleObjectProperty<>();

    public RunsViewModel(Workspace workspace, StartGate gate) {
        board = workspace.board();
        queue = workspace.queue();
        launcher = workspace.launcher();
        isSet = workspace.exports()::isSet;
        shown = workspace.exports().selected();
        this.gate = gate;
        root.setExpanded(true);
        add(board.runs());
        board.runs().addListener((ListChangeListener<TrackedRun>) change -> {
            while (change.next()) {
                if (change.wasRemoved()) {
                    Set<TrackedRun> gone = Set.copyOf(change.getRemoved());
                    root.getChildren()
                            .removeAll(root.getChildren().stream()
                                    .filter(item ->
                                            gone.contains(item.getValue().run()))
                                    .collect(Collectors.toSet()));
                }
                if (change.getRemoved().contains(chosen.get())) {
                    chosen.set(null);
                }
                add(change.getAddedSubList());
            }
        });
        board.whenEnded(run -> {
            if (run.own() && fitsPage(run) && (run.state() == RunState.FAILED || run.state() == RunState.DIFFERENT)) {
                chosen.set(run);
            }
        });
        shown.addListener((observable, before, now) -> chosen.set(board.runs().stream()
                .filter(run -> run.ref().equals(now))
                .reduce((older, newer) -> newer)
                .orElse(null)));
    }

    TreeItem<RunRow> root() {
        return root;
    }

    ObjectProperty<@Nullable TrackedRun> chosen() {
        return chosen;
    }

    /** How many runs are in each state that matters. */
    ObservableValue<String> summary() {
        return board.changes()
                .map(changes -> board.runs().stream()
                        .filter(run -> run.state().isActive() || run.state() == RunState.FAILED)
                        .collect(Collectors.groupingBy(TrackedRun::stateName, TreeMap::new, Collectors.counting()))
                        .entrySet()
                        .stream()
                        .map(count -> count.getValue() + " " + count.getKey().toLowerCase(Locale.ROOT))
                        .collect(joining(" · ")))
                .map(counts -> counts.isEmpty() ? text("status.idle") : counts);
    }

    /** Null unless the chosen run has more to say than its row shows. */
    ObservableValue<Outcome> outcome() {
        return chosen.flatMap(TrackedRun::status)
                .map(status ->
                        status.isPlainSuccess() && !chosen.get().follows() ? null : Outcome.of(chosen.get(), status))
                .map(outcome -> outcome.advice().isEmpty() && outcome.remedies().isEmpty()
                        ? null
                        : outcome.about(chosen.get().export()));
    }

    BooleanBinding canStop() {
        return ofChosen(TrackedRun::canStop);
    }

    BooleanBinding canResume() {
        return ofChosen(run -> run.follows() ? board.follower(run.ref()).isEmpty() : mayHaveStaged(run));
    }

    BooleanBinding canRestart() {
        return ofChosen(this::mayHaveStaged);
    }

    BooleanBinding hasResult() {
        return ofChosen(run -> run.kind() == RunRecord.Kind.VERIFY || run.kind() == RunRecord.Kind.REPAIR);
    }

    BooleanBinding canClear() {
        return Bindings.createBooleanBinding(
                () -> board.runs().stream().anyMatch(run -> !run.state().isActive()), board.changes());
    }

    void stop() {
        queue.stop(chosen.get());
    }

    void resume() {
        TrackedRun run = chosen.get();
        gate.pass(List.of(run.ref()), () -> chosen.set(launcher.resume(run)));
    }

    void restart(TrackedRun run) {
        gate.pass(
                List.of(run.ref()),
                () -> chosen.set(launcher.run(run.ref(), run.options().withRestart(true))));
    }

    void clear() {
        board.clearEnded();
    }

    private boolean mayHaveStaged(TrackedRun run) {
        return run.kind() == RunRecord.Kind.RUN
                && !run.unloads()
                && !isSet.test(run.ref())
                && run.state().isUnfinished()
                && board.active(run.ref()).isEmpty();
    }

    /** In one change, since the table counts all its rows again after each. */
    private void add(List<? extends TrackedRun> runs) {
        if (runs.isEmpty()) {
            return;
        }
        TrackedRun first = runs.get(0);
        List<RunItem> items = runs.stream().map(RunItem::new).toList();
        // A run on its own shows its batches. In a queue they would push the other runs out of sight.
        boolean alone = runs.size() == 1 && queue.size() <= 1 && first.own();
        if (first.own() && queue.size() - runs.size() <= 1) {
            root.getChildren().forEach(other -> other.setExpanded(false));
        }
        items.get(0).setExpanded(alone && first.kind() == RunRecord.Kind.RUN);
        root.getChildren().addAll(alone ? 0 : root.getChildren().size(), items);
        if (alone) {
            chosen.set(first);
        } else if (chosen.get() == null) {
            runs.stream().filter(this::fitsPage).findFirst().ifPresent(chosen::set);
        }
    }

    /** Below one export's page, another's failure would be taken for its own. */
    private boolean fitsPage(TrackedRun run) {
        return shown.getValue() == null || run.ref().equals(shown.getValue());
    }

    private BooleanBinding ofChosen(Predicate<TrackedRun> test) {
        return Bindings.createBooleanBinding(
                () -> chosen.get() != null && test.test(chosen.get()), chosen, board.changes());
    }
}
