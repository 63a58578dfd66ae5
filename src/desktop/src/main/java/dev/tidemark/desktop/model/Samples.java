package dev.tidemark.desktop.model;

import dev.tidemark.desktop.task.Problem;
import dev.tidemark.workbench.demo.Demo;
import dev.tidemark.workbench.editing.ExportRef;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import org.jspecify.annotations.Nullable;

/** The made-up shop, for trying Tidemark with no account. */
public final class Samples {
    private final Workspace workspace;
    private final Demo demo;
    private final ObjectProperty<@Nullable Instant> changed = new SimpleObjectProperty<>();
    private final BooleanProperty busy = new SimpleBooleanProperty();

    public Samples(Workspace workspace) {
        this.workspace = workspace;
        demo = workspace.workbench().demo();
    }

    public ReadOnlyBooleanProperty busy() {
        return busy;
    }

    /** When this window last changed the shop. */
    public ReadOnlyObjectProperty<@Nullable Instant> changed() {
        return changed;
    }

    public boolean includes(ExportRef export) {
        return demo.exports().contains(export);
    }

    /** Shows it in the overview. A shop that is already there keeps its tables. */
    public void open(Consumer<Problem> failed) {
        work(
                demo::open,
                files -> {
                    workspace.navigation().overview();
                    workspace.exports().reload();
                },
                failed);
    }

    public void change(Consumer<Demo.Changes> done, Consumer<Problem> failed) {
        work(
                demo::change,
                changes -> {
                    workspace.previews().forget(this::includes);
                    changed.set(Instant.now());
                    done.accept(changes);
                },
                failed);
    }

    private <T> void work(Callable<T> work, Consumer<T> done, Consumer<Problem> failed) {
        busy.set(true);
        workspace
                .background()
                .inOrder(work, done.andThen(result -> busy.set(false)), failed.andThen(problem -> busy.set(false)));
    }
}
