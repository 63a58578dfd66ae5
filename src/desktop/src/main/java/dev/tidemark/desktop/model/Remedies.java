package dev.tidemark.desktop.model;

import dev.tidemark.api.Remedy;
import dev.tidemark.api.RunOptions;
import dev.tidemark.workbench.history.RunRecord;
import java.nio.file.Path;

/** What happens when a remedy's button is pressed. */
public interface Remedies {
    /** For a remedy that a preview or a check has offered. */
    void apply(Path file, Remedy remedy);

    /** For one that a run has offered. Where the remedy allows, the same work is done again. */
    void applyAfter(Path file, RunRecord.Kind kind, RunOptions options, Remedy remedy);
}
