package dev.tidemark.internal.export.reconcile;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.Verdict;
import dev.tidemark.internal.spi.source.Reconciled;
import dev.tidemark.internal.table.state.Checkpoint;

/**
 * What a run is to publish besides its staged rows, and how the table will then stand.
 *
 * @param checkpoint with the verdict
 * @param guarded deletes are held back for being too many
 * @param ends the rows that end: deletes that are applied, and copies
 * @param apartChanges whether the list of documents that are apart has to be written
 */
public record Assessment(
        Reconciled.Finding finding,
        Checkpoint checkpoint,
        DeletePolicy policy,
        boolean guarded,
        long ends,
        boolean apartChanges,
        boolean hasApart) {

    public Verdict verdict() {
        return requireNonNull(checkpoint.verdict());
    }

    public boolean appliesDeletes() {
        return policy == DeletePolicy.APPLY && !guarded;
    }
}
