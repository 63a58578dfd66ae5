package dev.tidemark.desktop.unload;

import dev.tidemark.api.Preview;
import dev.tidemark.api.RunOptions;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.task.Loader;
import dev.tidemark.desktop.task.Problem;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.discovery.Discovery;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.ExportText;
import dev.tidemark.workbench.secrets.TypedSecrets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** A new unload, whose dry run follows every edit. A dry run is free. */
public final class NewUnloadViewModel {
    private static final Duration AFTER_EDITING = Duration.ofMillis(500);

    private final Workspace workspace;
    private final ExportRef unsaved;
    private final CatalogViewModel catalog;
    private final SelectionForm selection;
    private final TargetForm target = new TargetForm();
    private final StringProperty name = new SimpleStringProperty("");
    private final StringProperty missing = new SimpleStringProperty("");
    private final ObjectProperty<@Nullable Problem> problem = new SimpleObjectProperty<>();
    private final BooleanProperty writing = new SimpleBooleanProperty();
    private final Loader<Preview> dryRun;
    private String suggested = "";
    private String previewed = "";

    public NewUnloadViewModel(Workspace workspace) {
        this.workspace = workspace;
        unsaved = ExportRef.of(workspace.workbench().exports().folder().resolve("unload.yaml"));
        catalog = new CatalogViewModel(workspace);
        selection = new SelectionForm(catalog);
        dryRun = new Loader<>(workspace.background());
        Views.follow(dryRun.problem(), this::show);
        Views.followAll(this::suggestName, catalog.table(), selection.byQuery());
        Views.followAll(
                this::tryDry,
                Stream.concat(selection.inputs().stream(), target.inputs().stream())
                        .toArray(ObservableValue<?>[]::new));
    }

    Workspace workspace() {
        return workspace;
    }

    ExportRef unsaved() {
        return unsaved;
    }

    /** The text that the dry run is of. */
    String previewed() {
        return previewed;
    }

    CatalogViewModel catalog() {
        return catalog;
    }

    SelectionForm selection() {
        return selection;
    }

    TargetForm target() {
        return target;
    }

    StringProperty name() {
        return name;
    }

    /** What a dry run waits for, or empty. */
    ObservableValue<String> missing() {
        return missing;
    }

    Loader<Preview> dryRun() {
        return dryRun;
    }

    /** Why the dry run failed, or the file was not written. */
    ReadOnlyObjectProperty<@Nullable Problem> problem() {
        return problem;
    }

    BooleanBinding canCreate() {
        return Bindings.createBooleanBinding(
                () -> missing.get().isEmpty()
                        && !name.get().isBlank()
                        && !target.uri().get().isBlank()
                        && !writing.get(),
                missing,
                name,
                target.uri(),
                writing);
    }

    /** Nothing is billed before its cost has been on show. */
    BooleanBinding canRun() {
        return canCreate().and(dryRun.value().isNotNull()).and(dryRun.busy().not());
    }

    void tryDry() {
        missing.set(selection.missing());
        if (missing.get().isEmpty()) {
            String yaml = yaml();
            previewed = yaml;
            problem.set(null);
            dryRun.loadAfter(
                    AFTER_EDITING,
                    () -> workspace.workbench().operations().preview(unsaved, yaml, RunOptions.DEFAULT),
                    preview -> {});
        } else {
            dryRun.show(null);
        }
    }

    void create(boolean run, Runnable done) {
        String chosen = name.get().strip();
        String yaml = yaml();
        Map<List<String>, String> secrets = target.secrets();
        writing.set(true);
        workspace
                .background()
                .inOrder(
                        () -> write(chosen, yaml, secrets),
                        file -> {
                            workspace.exports().select(file);
                            if (run) {
                                // The list has to know the file first, to tell that it is an unload.
                                workspace
                                        .exports()
                                        .afterEdits(() -> workspace.launcher().run(file, RunOptions.DEFAULT));
                            }
                            done.run();
                        },
                        failure -> {
                            writing.set(false);
                            show(failure);
                        });
    }

    void leave() {
        catalog.leave();
        dryRun.cancel();
    }

    private ExportRef write(String chosen, String yaml, Map<List<String>, String> secrets) {
        TypedSecrets typed = new TypedSecrets(workspace.workbench().vault());
        ExportText file = ExportText.of(yaml, unsaved);
        for (Map.Entry<List<String>, String> secret : secrets.entrySet()) {
            file = file.with(secret.getKey(), typed.standIn(chosen, secret.getKey(), secret.getValue()));
        }
        ExportRef created = workspace.workbench().exports().create(chosen, file.text());
        typed.keepThoseIn(file.text());
        return created;
    }

    private String yaml() {
        return target.write(selection.write(ExportText.of("", unsaved))).text();
    }

    /** There is no file yet, so a place in it would mislead. */
    private void show(@Nullable Problem failure) {
        String place = "^" + Pattern.quote(String.valueOf(unsaved.file().getParent())) + ".*?\\.yaml, line \\d+: ";
        problem.set(
                failure == null
                        ? null
                        : new Problem(
                                failure.cause().replaceFirst(place, ""), failure.remedy(), failure.isTransient()));
    }

    private void suggestName() {
        Discovery.Table table = catalog.table().get();
        if (name.get().equals(suggested)) {
            String subject = table != null
                    ? table.name().replaceFirst("^[_ -]+", "")
                    : selection.byQuery().get() ? "query" : "";
            suggested = subject.isEmpty() ? "" : subject + "-unload";
            name.set(suggested);
        }
    }
}
