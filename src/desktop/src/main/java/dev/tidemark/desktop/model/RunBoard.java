package dev.tidemark.desktop.model;

import dev.tidemark.workbench.editing.ExportRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import javafx.beans.property.LongProperty;
import javafx.beans.property.ReadOnlyLongProperty;
import javafx.beans.property.SimpleLongProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;

/** The runs on show: those under way, and each export's last one until it is cleared. */
public final class RunBoard {
    private final ObservableList<TrackedRun> runs = FXCollections.observableArrayList();
    private final LongProperty changes = new SimpleLongProperty();
    private final List<Consumer<TrackedRun>> listeners = new ArrayList<>();

    public ObservableList<TrackedRun> runs() {
        return runs;
    }

    /** Changes when a run comes, goes or enters another state, but not with its progress. */
    public ReadOnlyLongProperty changes() {
        return changes;
    }

    public void whenEnded(Consumer<TrackedRun> listener) {
        listeners.add(listener);
    }

    /** The export's run, verification or repair that is under way. */
    public Optional<TrackedRun> active(ExportRef ref) {
        return active(ref, false);
    }

    public Optional<TrackedRun> follower(ExportRef ref) {
        return active(ref, true);
    }

    public long count(RunState state) {
        return runs.stream().filter(run -> run.state() == state).count();
    }

    public void clearEnded() {
        runs.removeIf(run -> !run.state().isActive());
        changed();
    }

    Optional<TrackedRun> active(ExportRef ref, boolean follower) {
        return runs.stream()
                .filter(run -> run.ref().equals(ref)
                        && run.follows() == follower
                        && run.state().isActive())
                .findFirst();
    }

    void add(TrackedRun run) {
        runs.removeIf(old -> old.ref().equals(run.ref())
                && old.kind() == run.kind()
                && !old.state().isActive());
        runs.add(run);
        changed();
    }

    void update(TrackedRun run, RunStatus status) {
        RunState before = run.state();
        run.show(status);
        if (before != status.state()) {
            changed();
            if (before.isActive() && !status.state().isActive()) {
                listeners.forEach(listener -> listener.accept(run));
            }
        }
    }

    private void changed() {
        changes.set(changes.get() + 1);
    }
}
