package dev.tidemark.desktop.export;

import dev.tidemark.desktop.model.OpenExport;
import dev.tidemark.desktop.model.StartGate;
import dev.tidemark.desktop.model.TrackedRun;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.editing.ExportRef;
import java.util.List;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;

/** The selected export's Follow switch. It shows what is so, and flipping it only asks for a change. */
final class FollowViewModel {
    private final Workspace workspace;
    private final StartGate gate;
    private final BooleanProperty on = new SimpleBooleanProperty();
    private final BooleanProperty offered = new SimpleBooleanProperty();
    private final BooleanProperty switchable = new SimpleBooleanProperty();

    FollowViewModel(Workspace workspace, StartGate gate) {
        this.workspace = workspace;
        this.gate = gate;
        Views.followAll(
                this::show, workspace.exports().open(), workspace.board().changes());
    }

    ReadOnlyBooleanProperty on() {
        return on;
    }

    ReadOnlyBooleanProperty offered() {
        return offered;
    }

    /** False while the follower is stopping, and when it belongs to another process. */
    ReadOnlyBooleanProperty switchable() {
        return switchable;
    }

    void flip() {
        ExportRef ref = workspace.exports().open().get().ref();
        workspace
                .board()
                .follower(ref)
                .ifPresentOrElse(
                        workspace.queue()::stop,
                        () -> gate.pass(List.of(ref), () -> workspace.launcher().follow(ref)));
    }

    private void show() {
        OpenExport export = workspace.exports().open().get();
        TrackedRun follower =
                export == null ? null : workspace.board().follower(export.ref()).orElse(null);
        boolean possible =
                export != null && export.outline() != null && export.outline().canFollow();
        on.set(follower != null);
        offered.set(possible || follower != null);
        switchable.set(follower == null ? possible : follower.canStop());
    }
}
