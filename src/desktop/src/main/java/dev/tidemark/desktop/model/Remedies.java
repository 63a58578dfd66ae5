package dev.tidemark.desktop.model;

import dev.tidemark.api.Remedy;
import dev.tidemark.api.RunOptions;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.history.RunRecord;

/** What happens when a remedy's button is pressed. */
public interface Remedies {
    /** For a remedy that a preview or a check has offered. */
    void apply(ExportRef ref, Remedy remedy);

    /** For one that a run has offered. Where the remedy allows, the same work is done again. */
    void applyAfter(ExportRef ref, RunRecord.Kind kind, RunOptions options, Remedy remedy);
}
