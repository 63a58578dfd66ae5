package dev.tidemark.desktop.change;

import dev.tidemark.api.Cost;
import dev.tidemark.api.Erasure;
import dev.tidemark.api.Migration;
import dev.tidemark.api.Warning;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.operations.Operations;
import dev.tidemark.workbench.text.TableChanges;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * A change to a table, as the dialog shows it.
 *
 * @param removes whether values are gone for good afterwards
 * @param apply null where there is nothing to do, or it is done
 */
public record Proposal(
        String headline,
        List<String> steps,
        Cost cost,
        List<Warning> warnings,
        boolean removes,
        @Nullable Callable<Proposal> apply) {

    /** Blocks. */
    public static Proposal toMigrate(Operations operations, ExportRef ref) {
        Migration migration = operations.previewMigration(ref);
        return of(
                migration,
                migration.steps().isEmpty() ? null : () -> of(operations.migrate(ref, migration, event -> {}), null));
    }

    /**
     * Blocks.
     *
     * @param lines a key on each
     */
    public static Proposal toErase(Operations operations, ExportRef ref, String lines) {
        List<String> keys =
                lines.lines().map(String::strip).filter(key -> !key.isEmpty()).toList();
        return of(operations.previewErasure(ref, keys), () -> of(operations.erase(ref, keys), null));
    }

    private static Proposal of(Migration migration, @Nullable Callable<Proposal> apply) {
        return new Proposal(
                TableChanges.headline(migration),
                TableChanges.steps(migration),
                migration.cost(),
                migration.warnings(),
                migration.removesValues(),
                apply);
    }

    private static Proposal of(Erasure erasure, @Nullable Callable<Proposal> apply) {
        return new Proposal(
                TableChanges.headline(erasure),
                TableChanges.steps(erasure),
                erasure.cost(),
                erasure.warnings(),
                true,
                apply);
    }
}
