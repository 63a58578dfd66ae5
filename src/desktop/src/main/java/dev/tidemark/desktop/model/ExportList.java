package dev.tidemark.desktop.model;

import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.desktop.task.Background;
import dev.tidemark.desktop.task.Problem;
import dev.tidemark.workbench.editing.ExportFile;
import dev.tidemark.workbench.editing.ExportOutline;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.ExportText;
import dev.tidemark.workbench.editing.Exports;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import org.jspecify.annotations.Nullable;

/** The export files and the selected one. The files are the truth: edits go to them, and what others write shows. */
public final class ExportList {
    private record Listing(List<ExportFile> files, List<ExportFile> tables, Map<ExportRef, ExportFile> byRef) {}

    private final Exports exports;
    private final Descriptions descriptions;
    private final Background background;
    private final ObjectProperty<List<ExportFile>> files = new SimpleObjectProperty<>(List.of());
    private final ObjectProperty<List<ExportFile>> tables = new SimpleObjectProperty<>(List.of());
    private final ObjectProperty<@Nullable ExportRef> selected = new SimpleObjectProperty<>();
    private final ObjectProperty<@Nullable OpenExport> open = new SimpleObjectProperty<>();
    private final ObjectProperty<@Nullable Problem> problem = new SimpleObjectProperty<>();
    private final BooleanProperty loaded = new SimpleBooleanProperty();
    private final Set<ExportRef> elsewhere = new CopyOnWriteArraySet<>();
    private Listing listing = new Listing(List.of(), List.of(), Map.of());

    /** Used on the thread of the files alone. */
    private Listing lastRead = listing;

    public ExportList(Exports exports, Background background) {
        this.exports = exports;
        descriptions = new Descriptions(exports);
        this.background = background;
    }

    public ReadOnlyObjectProperty<List<ExportFile>> files() {
        return files;
    }

    /** Every single export, and every member of a file of many. Such a file stands for itself while it has none. */
    public ReadOnlyObjectProperty<List<ExportFile>> tables() {
        return tables;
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
        return outline(ref).filter(ExportOutline::isUnload).isPresent();
    }

    /** Whether it is a file of many members, as far as the files have been read. */
    public boolean isSet(ExportRef ref) {
        return outline(ref).filter(ExportOutline::isSet).isPresent();
    }

    boolean isPaused(ExportRef ref) {
        return outline(ref).filter(ExportOutline::paused).isPresent();
    }

    /** @param ref in the home or anywhere else */
    public void select(ExportRef ref) {
        selected.set(ref);
        if (listing.byRef().containsKey(ref)) {
            readSelected();
        } else {
            elsewhere.add(ExportRef.of(ref.file()));
            reload();
        }
    }

    /** For when a connection has changed, and with it what the same text means. */
    void parseAgain() {
        if (loaded.get()) {
            descriptions.forget();
            reload();
        }
    }

    void deselect() {
        selected.set(null);
        open.set(null);
    }

    public void reload() {
        reload(() -> {});
    }

    public void reload(Runnable done) {
        ExportRef wanted = selected.get();
        background.inOrder(
                this::list,
                found -> {
                    problem.set(null);
                    listing = found;
                    files.set(found.files());
                    tables.set(found.tables());
                    if (wanted != null
                            && wanted.equals(selected.get())
                            && !found.byRef().containsKey(wanted)) {
                        // A mistake in a file of many takes its members off the list, and is fixed on the file's page.
                        ExportRef file = ExportRef.of(wanted.file());
                        selected.set(found.byRef().containsKey(file) ? file : null);
                    }
                    readSelected();
                    loaded.set(true);
                    done.run();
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
        change(() -> exports.delete(ref), () -> {}, failed);
    }

    /** For any other work on the files. They are read again even if it fails, since it may have changed some. */
    public void change(Runnable work, Runnable done, Consumer<Problem> failed) {
        background.inOrder(Executors.callable(work, done), this::reload, failure -> {
            reload();
            failed.accept(failure);
        });
    }

    private Optional<ExportOutline> outline(ExportRef ref) {
        return Optional.ofNullable(listing.byRef().get(ref)).map(ExportFile::outline);
    }

    /** Gives the same lists while nothing has changed, so that the window's thread need not compare them. */
    private Listing list() {
        List<ExportFile> found = new ArrayList<>(descriptions.ofHome());
        found.forEach(ref -> elsewhere.remove(ref.ref()));
        elsewhere.stream()
                .filter(ref -> Files.exists(ref.file()))
                .map(exports::describe)
                .forEach(found::add);
        List<ExportFile> all = found.stream().flatMap(this::tablesOf).toList();
        if (!found.equals(lastRead.files()) || !all.equals(lastRead.tables())) {
            Map<ExportRef, ExportFile> byRef = new HashMap<>();
            Stream.concat(found.stream(), all.stream()).forEach(export -> byRef.put(export.ref(), export));
            lastRead = new Listing(found, all, byRef);
        }
        return lastRead;
    }

    private Stream<ExportFile> tablesOf(ExportFile file) {
        List<ExportFile> members =
                file.outline() != null && file.outline().isSet() ? exports.members(file.ref()) : List.of();
        return members.isEmpty() ? Stream.of(file) : members.stream();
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
