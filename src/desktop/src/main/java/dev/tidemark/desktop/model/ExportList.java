package dev.tidemark.desktop.model;

import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.desktop.task.Background;
import dev.tidemark.desktop.task.Problem;
import dev.tidemark.workbench.editing.ExportFile;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.ExportText;
import dev.tidemark.workbench.editing.Exports;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import org.jspecify.annotations.Nullable;

/** The export files and the selected one. The files are the truth: edits go to them, and what others write shows. */
public final class ExportList {
    private final Exports exports;
    private final Background background;
    private final ObjectProperty<List<ExportFile>> files = new SimpleObjectProperty<>(List.of());
    private final ObjectProperty<@Nullable ExportRef> selected = new SimpleObjectProperty<>();
    private final ObjectProperty<@Nullable OpenExport> open = new SimpleObjectProperty<>();
    private final ObjectProperty<@Nullable Problem> problem = new SimpleObjectProperty<>();
    private final BooleanProperty loaded = new SimpleBooleanProperty();
    private final Set<ExportRef> elsewhere = new CopyOnWriteArraySet<>();

    public ExportList(Exports exports, Background background) {
        this.exports = exports;
        this.background = background;
    }

    public ReadOnlyObjectProperty<List<ExportFile>> files() {
        return files;
    }

    public ReadOnlyObjectProperty<@Nullable ExportRef> selected() {
        return selected;
    }

    /** Follows {@link #selected} once the file is read. */
    public ReadOnlyObjectProperty<@Nullable OpenExport> open() {
        return open;
    }

    /** Why the folder cannot be listed. */
    public ReadOnlyObjectProperty<@Nullable Problem> problem() {
        return problem;
    }

    public ReadOnlyBooleanProperty loaded() {
        return loaded;
    }

    /** As far as the files have been read. */
    public boolean isUnload(ExportRef ref) {
        return files.get().stream()
                .anyMatch(known -> known.ref().equals(ref)
                        && known.outline() != null
                        && known.outline().isUnload());
    }

    /** @param ref in the home or anywhere else */
    public void select(ExportRef ref) {
        selected.set(ref);
        if (files.get().stream().anyMatch(known -> known.ref().equals(ref))) {
            readSelected();
        } else {
            elsewhere.add(ref);
            reload();
        }
    }

    public void reload() {
        ExportRef wanted = selected.get();
        background.inOrder(
                this::list,
                found -> {
                    problem.set(null);
                    if (!found.equals(files.get())) {
                        files.set(found);
                    }
                    if (Objects.equals(wanted, selected.get())
                            && found.stream().noneMatch(ref -> ref.ref().equals(wanted))) {
                        selected.set(found.isEmpty() ? null : found.get(0).ref());
                    }
                    readSelected();
                    loaded.set(true);
                },
                failure -> {
                    problem.set(failure);
                    loaded.set(true);
                });
    }

    /** Changes the file as it is at that moment, so that no edit made elsewhere is lost. */
    public void edit(ExportRef ref, UnaryOperator<ExportText> change, Consumer<Problem> failed) {
        edit(ref, change, () -> {}, failed);
    }

    public void edit(ExportRef ref, UnaryOperator<ExportText> change, Runnable done, Consumer<Problem> failed) {
        background.inOrder(
                () -> exports.save(
                        ref, change.apply(ExportText.of(exports.read(ref), ref)).text()),
                saved -> {
                    reload();
                    done.run();
                },
                failed);
    }

    /** Calls the action once every edit that was asked for is in its file. */
    public void afterEdits(Runnable action) {
        background.inOrder(() -> action, Runnable::run, problem::set);
    }

    public void delete(ExportRef ref, Consumer<Problem> failed) {
        background.inOrder(
                () -> {
                    exports.delete(ref);
                    return ref;
                },
                deleted -> reload(),
                failed);
    }

    private List<ExportFile> list() {
        List<ExportFile> found = new ArrayList<>(exports.list());
        found.forEach(ref -> elsewhere.remove(ref.ref()));
        elsewhere.stream()
                .filter(ref -> Files.exists(ref.file()))
                .map(exports::describe)
                .forEach(found::add);
        return found;
    }

    private void readSelected() {
        ExportRef ref = selected.get();
        if (ref == null) {
            open.set(null);
            return;
        }
        Consumer<OpenExport> show = export -> {
            if (ref.equals(selected.get()) && !export.equals(open.get())) {
                open.set(export);
            }
        };
        background.inOrder(() -> read(ref), show, problem::set);
    }

    private OpenExport read(ExportRef ref) {
        try {
            return new OpenExport(exports.describe(ref), exports.read(ref));
        } catch (TidemarkException e) {
            return new OpenExport(new ExportFile(ref.name(), ref, null, RunSummary.Failure.of(e)), "");
        }
    }
}
