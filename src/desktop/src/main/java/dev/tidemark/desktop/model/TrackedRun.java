package dev.tidemark.desktop.model;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.api.RunOptions;
import dev.tidemark.desktop.text.Texts;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.history.RunRecord;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleObjectProperty;

/** A run, verification, repair or follower, of this window or of another process. */
public final class TrackedRun {
    private final ExportRef ref;
    private final RunRecord.Kind kind;
    private final RunOptions options;
    private final boolean own;
    private final boolean unload;
    private final ObjectProperty<RunStatus> status = new SimpleObjectProperty<>(RunStatus.QUEUED);

    /** @param own whether this window makes it, and so can stop it */
    public TrackedRun(ExportRef ref, RunRecord.Kind kind, RunOptions options, boolean own) {
        this(ref, kind, options, own, false);
    }

    TrackedRun(ExportRef ref, RunRecord.Kind kind, RunOptions options, boolean own, boolean unload) {
        this.ref = ref;
        this.kind = kind;
        this.options = options;
        this.own = own;
        this.unload = unload;
    }

    /** A reload is a run to the engine, but does something else to the table. */
    public static String kindName(RunRecord.Kind kind, RunOptions options) {
        return options.reload() ? text("kind.reload") : Texts.of("kind", kind);
    }

    public ExportRef ref() {
        return ref;
    }

    public String export() {
        return ref.name();
    }

    public RunRecord.Kind kind() {
        return kind;
    }

    public RunOptions options() {
        return options;
    }

    public boolean own() {
        return own;
    }

    public boolean unloads() {
        return unload;
    }

    /** A follower has no end of its own, and other runs of its export may go on beside it. */
    public boolean follows() {
        return kind == RunRecord.Kind.FOLLOW;
    }

    public ReadOnlyObjectProperty<RunStatus> status() {
        return status;
    }

    public RunState state() {
        return status.get().state();
    }

    public String stateName() {
        return follows() && state() == RunState.RUNNING ? text("stage.following") : Texts.of("state", state());
    }

    public boolean canStop() {
        return own && (state() == RunState.QUEUED || state() == RunState.RUNNING);
    }

    void show(RunStatus now) {
        status.set(now);
    }
}
