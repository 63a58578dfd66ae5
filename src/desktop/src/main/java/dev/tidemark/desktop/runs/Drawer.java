package dev.tidemark.desktop.runs;

import dev.tidemark.desktop.model.RunBoard;
import dev.tidemark.desktop.model.TrackedRun;
import dev.tidemark.workbench.editing.ExportRef;
import java.util.Set;
import java.util.stream.Collectors;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** Whether the table of runs is unfolded. It opens for the runs of the export on show, and stays open if the user opened it. */
public final class Drawer {
    private final RunBoard board;
    private final ObservableValue<@Nullable ExportRef> shown;
    private final BooleanProperty open = new SimpleBooleanProperty();
    private boolean pinned;
    private Set<TrackedRun> seen = Set.of();

    public Drawer(RunBoard board, ObservableValue<@Nullable ExportRef> shown) {
        this.board = board;
        this.shown = shown;
        shown.addListener((observable, before, now) -> {
            seen = noteworthy();
            open.set(pinned || !seen.isEmpty());
        });
        board.changes().addListener((observable, before, now) -> {
            Set<TrackedRun> found = noteworthy();
            if (!seen.containsAll(found)) {
                open.set(true);
            } else if (board.runs().isEmpty()) {
                pinned = false;
                open.set(false);
            }
            seen = found;
        });
    }

    public ReadOnlyBooleanProperty open() {
        return open;
    }

    public void toggle() {
        pinned = !open.get();
        open.set(pinned);
    }

    /** Another process's follower is always there, and would take the room for good. */
    private Set<TrackedRun> noteworthy() {
        ExportRef ref = shown.getValue();
        return ref == null
                ? Set.of()
                : board.of(ref).stream()
                        .filter(run -> run.state().isActive()
                                ? run.own() || !run.follows()
                                : !run.status().get().isPlainSuccess())
                        .collect(Collectors.toSet());
    }
}
