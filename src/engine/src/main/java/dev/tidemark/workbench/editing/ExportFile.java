package dev.tidemark.workbench.editing;

import dev.tidemark.api.RunSummary;
import org.jspecify.annotations.Nullable;

/** An export in a list. It has an outline or, if the file cannot be read as an export, a problem. */
public record ExportFile(
        String name, ExportRef ref, @Nullable ExportOutline outline, RunSummary.@Nullable Failure problem) {}
