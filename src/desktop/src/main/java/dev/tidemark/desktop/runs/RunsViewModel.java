package dev.tidemark.desktop.runs;

import dev.tidemark.desktop.model.Launcher;
import dev.tidemark.desktop.model.RunBoard;
import dev.tidemark.desktop.model.RunQueue;
import dev.tidemark.desktop.model.RunState;
import dev.tidemark.desktop.model.StartGate;
import dev.tidemark.desktop.model.TrackedRun;
import dev.tidemark.workbench.history.RunRecord;
import java.util.List;
import java.util.function.Predicate;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.property.IntegerProperty;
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
    private final TreeItem<RunRow> root = new TreeItem<>();
    private final ObjectProperty<@Nullable TrackedRun> chosen = new SimpleObjectProperty<>();

    public RunsViewModel(RunBoard board, RunQueue queue, Launcher launcher, StartGate gate) {
        this.board = board;
        this.queue = queue;
        this.launcher = launcher;
        this.gate = gate;
        root.setExpanded(true);
        board.runs().forEach(this::add);
        board.runs().addListener((ListChangeListener<TrackedRun>) change -> {
            while (change.next()) {
                root.getChildren()
                        .removeIf(item ->
                                change.getRemoved().contains(item.getValue().run()));
                if (change.getRemoved().contains(chosen.get())) {
                    chosen.set(null);
                }
                change.getAddedSubList().forEach(this::add);
            }
        });
        board.whenEnded(run -> {
            if (run.own() && (run.state() == RunState.FAILED || run.state() == RunState.DIFFERENT)) {
                chosen.set(run);
            }
        });
    }

    TreeItem<RunRow> root() {
        return root;
    }

    ObjectProperty<@Nullable TrackedRun> chosen() {
        return chosen;
    }

    IntegerProperty atOnce() {
        return queue.atOnce();
    }

    /** Null unless the chosen run has more to say than its row shows. */
    ObservableValue<Outcome> outcome() {
        return chosen.flatMap(TrackedRun::status)
                .map(status ->
                        status.isPlainSuccess() && !chosen.get().follows() ? null : Outcome.of(chosen.get(), status))
                .map(outcome -> outcome.advice().isEmpty() && outcome.remedies().isEmpty() ? null : outcome);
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
                && run.state().isUnfinished()
                && board.active(run.ref()).isEmpty();
    }

    private void add(TrackedRun run) {
        RunItem item = new RunItem(run);
        // A run on its own shows its batches. In a queue they would push the other runs out of sight.
        boolean alone = queue.size() <= 1 && run.own();
        if (run.own()) {
            root.getChildren().forEach(other -> other.setExpanded(false));
        }
        item.setExpanded(alone && run.kind() == RunRecord.Kind.RUN);
        root.getChildren().add(alone ? 0 : root.getChildren().size(), item);
        if (alone || chosen.get() == null) {
            chosen.set(run);
        }
    }

    private BooleanBinding ofChosen(Predicate<TrackedRun> test) {
        return Bindings.createBooleanBinding(
                () -> chosen.get() != null && test.test(chosen.get()), chosen, board.changes());
    }
}
