package dev.tidemark.desktop.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.tidemark.api.Remedy;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.Warning;
import dev.tidemark.desktop.model.OpenExport;
import dev.tidemark.desktop.model.Previews;
import dev.tidemark.desktop.model.RunState;
import dev.tidemark.desktop.model.RunStatus;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.task.Loader;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.ExportText;
import dev.tidemark.workbench.history.History;
import dev.tidemark.workbench.history.RunRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javafx.beans.value.ObservableValue;

/** The selected export's warnings that are still true: those of its preview, and those that only a run can find. */
public final class Warnings {
    private static final int RUNS_ASKED = 50;

    /** Every run looks again, so the last one has the say. */
    private static final Set<String> UNTIL_THE_NEXT_RUN = Set.of(
            "after_failed",
            "column_limit",
            "deletes_wait",
            "differences_unrepaired",
            "mass_delete",
            "not_pruned",
            "not_tidied",
            "shared_keys",
            "view_not_kept",
            "webhook_undelivered");

    /** A quiet run is silent about them, though the values are still in the table. Only a reload or new rules for fields can end them. */
    private static final Set<String> UNTIL_REMEDIED =
            Set.of("dates_look_like_seconds", "names_look_like_data", "values_in_extra");

    private final Loader<List<Warning>> found;
    private final ObservableValue<List<Warning>> current;

    public Warnings(Workspace workspace) {
        found = new Loader<>(workspace.background());
        current = found.value().orElse(List.of());
        Views.followAll(
                () -> {
                    Previews.Previewed previewed =
                            workspace.previews().current().value().get();
                    if (previewed == null) {
                        found.show(null);
                    } else {
                        found.load(() -> of(previewed, workspace.workbench().history()));
                    }
                },
                workspace.previews().current().value());
    }

    public ObservableValue<List<Warning>> current() {
        return current;
    }

    private static List<Warning> of(Previews.Previewed previewed, History history) throws IOException {
        List<Warning> warnings = new ArrayList<>(previewed.preview().warningDetails());
        OpenExport export = previewed.export();
        ExportText file = ExportText.of(export.text(), export.ref());
        boolean hasRules = !file.keys(List.of("fields")).isEmpty();
        Instant remedied =
                hasRules ? Files.getLastModifiedTime(export.ref().file()).toInstant() : Instant.MIN;
        boolean last = true;
        for (RunRecord run : runs(history, export.ref())) {
            Set<String> told = warnings.stream().map(Warning::code).collect(toSet());
            for (Warning warning : RunStatus.of(run).warnings()) {
                boolean stands = UNTIL_REMEDIED.contains(warning.code())
                        ? run.updated().isAfter(remedied)
                        : last && UNTIL_THE_NEXT_RUN.contains(warning.code());
                if (stands
                        && !told.contains(warning.code())
                        && warning.remedies().stream().noneMatch(remedy -> isSettled(remedy, file))) {
                    warnings.add(warning);
                }
            }
            last = false;
            if (run.options().reload()) {
                break;
            }
        }
        return warnings;
    }

    /** The window says elsewhere why a history cannot be read, and the preview's warnings hold without it. */
    private static List<RunRecord> runs(History history, ExportRef ref) {
        try {
            return history.of(ref, RUNS_ASKED).stream()
                    .filter(run -> run.kind() != RunRecord.Kind.VERIFY
                            && RunState.of(run).isComplete())
                    .toList();
        } catch (TidemarkException e) {
            return List.of();
        }
    }

    private static boolean isSettled(Remedy remedy, ExportText file) {
        return remedy.action() == Remedy.Action.SET
                && file.get(List.of(requireNonNull(remedy.setting()).split("\\.", 3)))
                        .equals(Optional.ofNullable(remedy.value()));
    }
}
