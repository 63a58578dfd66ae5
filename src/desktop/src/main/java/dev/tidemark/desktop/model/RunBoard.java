package dev.tidemark.desktop.model;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.tidemark.workbench.editing.ExportRef;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import javafx.beans.property.LongProperty;
import javafx.beans.property.ReadOnlyLongProperty;
import javafx.beans.property.SimpleLongProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;

/** The runs on show: those under way, and each export's last one until it is cleared. */
public final class RunBoard {
    private final ObservableList<TrackedRun> runs = FXCollections.observableArrayList();
    private final ListMultimap<ExportRef, TrackedRun> byExport = ArrayListMultimap.create();
    private final LongProperty changes = new SimpleLongProperty();
    private final List<Consumer<TrackedRun>> listeners = new ArrayList<>();
    private final Set<TrackedRun> coming = new LinkedHashSet<>();
    private final Set<TrackedRun> going = new HashSet<>();
    private boolean together;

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

    /** The export's runs, oldest first. */
    public List<TrackedRun> of(ExportRef ref) {
        return List.copyOf(byExport.get(ref));
    }

    public long count(RunState state) {
        return runs.stream().filter(run -> run.state() == state).count();
    }

    public void clearEnded() {
        runs.removeAll(runs.stream().filter(run -> !run.state().isActive()).collect(Collectors.toSet()));
        byExport.values().removeIf(run -> !run.state().isActive());
        changed();
    }

    Optional<TrackedRun> active(ExportRef ref, boolean follower) {
        return byExport.get(ref).stream()
                .filter(run -> run.follows() == follower && run.state().isActive())
                .findFirst();
    }

    void add(TrackedRun run) {
        for (TrackedRun old : List.copyOf(byExport.get(run.ref()))) {
            if (old.kind() == run.kind() && !old.state().isActive()) {
                drop(old);
            }
        }
        byExport.put(run.ref(), run);
        coming.add(run);
        changed();
    }

    /** Tells of hundreds of changes once, since whoever hears of one looks at every run. */
    void together(Runnable work) {
        boolean nested = together;
        together = true;
        try {
            work.run();
        } finally {
            together = nested;
        }
        changed();
    }

    void remove(TrackedRun run) {
        drop(run);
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

    private void drop(TrackedRun run) {
        byExport.remove(run.ref(), run);
        if (!coming.remove(run)) {
            going.add(run);
        }
    }

    private void changed() {
        if (together) {
            return;
        }
        Set<TrackedRun> gone = Set.copyOf(going);
        List<TrackedRun> come = List.copyOf(coming);
        going.clear();
        coming.clear();
        if (!gone.isEmpty()) {
            runs.removeAll(gone);
        }
        runs.addAll(come);
        changes.set(changes.get() + 1);
    }
}
