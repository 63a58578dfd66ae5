package dev.tidemark.workbench.editing;

import dev.tidemark.api.RunSummary;
import dev.tidemark.workbench.members.Member;
import org.jspecify.annotations.Nullable;

/**
 * An export in a list. It has an outline or, if the file cannot be read as an export, a problem.
 *
 * @param member null unless it is one of a file of many
 */
public record ExportFile(
        String name,
        ExportRef ref,
        @Nullable ExportOutline outline,
        RunSummary.@Nullable Failure problem,
        @Nullable Member member) {
    public ExportFile(
            String name, ExportRef ref, @Nullable ExportOutline outline, RunSummary.@Nullable Failure problem) {
        this(name, ref, outline, problem, null);
    }
}
