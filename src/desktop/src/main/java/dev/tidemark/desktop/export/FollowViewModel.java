package dev.tidemark.desktop.export;

import dev.tidemark.desktop.model.OpenExport;
import dev.tidemark.desktop.model.TrackedRun;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.schedule.Freshness;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.editing.ExportOutline;
import dev.tidemark.workbench.editing.ExportRef;
import java.util.function.BiConsumer;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;

/** The selected export's Follow switch. It shows what is so, and flipping it only asks for a change. */
final class FollowViewModel {
    private final Workspace workspace;
    private final BiConsumer<ExportRef, String> schedule;
    private final BooleanProperty on = new SimpleBooleanProperty();
    private final BooleanProperty offered = new SimpleBooleanProperty();
    private final BooleanProperty switchable = new SimpleBooleanProperty();

    /** @param schedule asks the user for an export's schedule, and proposes one */
    FollowViewModel(Workspace workspace, BiConsumer<ExportRef, String> schedule) {
        this.workspace = workspace;
        this.schedule = schedule;
        Views.followAll(
                this::show, workspace.exports().open(), workspace.board().changes());
    }

    ReadOnlyBooleanProperty on() {
        return on;
    }

    ReadOnlyBooleanProperty offered() {
        return offered;
    }

    /** False while the follower is stopping, and when it was started by hand in another process. */
    ReadOnlyBooleanProperty switchable() {
        return switchable;
    }

    void flip() {
        ExportRef ref = workspace.exports().open().get().ref();
        workspace
                .board()
                .follower(ref)
                .filter(TrackedRun::own)
                .ifPresentOrElse(
                        workspace.queue()::stop,
                        () -> schedule.accept(ref, on.get() ? Freshness.HOURLY : Freshness.FOLLOW));
    }

    private void show() {
        OpenExport export = workspace.exports().open().get();
        ExportOutline outline = export == null ? null : export.outline();
        TrackedRun follower =
                export == null ? null : workspace.board().follower(export.ref()).orElse(null);
        boolean possible = outline != null && outline.canFollow();
        boolean scheduled = outline != null && outline.follows() && !outline.paused();
        on.set(follower != null || scheduled);
        offered.set(possible || follower != null);
        switchable.set(follower == null ? possible : scheduled || follower.canStop());
    }
}
