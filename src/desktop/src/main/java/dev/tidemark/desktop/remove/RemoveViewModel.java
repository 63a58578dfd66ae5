package dev.tidemark.desktop.remove;

import dev.tidemark.api.Artifact;
import dev.tidemark.desktop.task.Background;
import dev.tidemark.desktop.task.Loader;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.operations.Operations;
import java.util.List;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.collections.FXCollections;
import javafx.collections.ObservableSet;

/** What exists for an export, and what of it the user has ticked. Nothing is ticked at first. */
public final class RemoveViewModel {
    private final ExportRef ref;
    private final Operations operations;
    private final Runnable changed;
    private final Loader<List<Artifact>> found;
    private final ObservableSet<Artifact> chosen = FXCollections.observableSet();

    /** @param changed is told when something has been removed */
    public RemoveViewModel(ExportRef ref, Operations operations, Background background, Runnable changed) {
        this.ref = ref;
        this.operations = operations;
        this.changed = changed;
        found = new Loader<>(background);
    }

    Loader<List<Artifact>> found() {
        return found;
    }

    ObservableSet<Artifact> chosen() {
        return chosen;
    }

    BooleanBinding canRemove() {
        return Bindings.isNotEmpty(chosen);
    }

    void load() {
        clear();
        found.load(() -> operations.artifacts(ref));
    }

    /** Then shows what is left. */
    void remove() {
        List<Artifact> confirmed = List.copyOf(chosen);
        clear();
        found.load(
                () -> {
                    operations.remove(ref, confirmed);
                    return operations.artifacts(ref);
                },
                left -> changed.run());
    }

    private void clear() {
        chosen.clear();
        found.show(null);
    }
}
