package dev.tidemark.internal.export.plan;

import static java.util.stream.Collectors.joining;

import dev.tidemark.api.Migration;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.table.migration.TablePlan;
import java.util.List;

/**
 * All that a migration does.
 *
 * @param tables those that are built anew
 * @param steps theirs, and those that concern the source
 */
public record MigrationPlan(List<TablePlan> tables, List<Migration.Step> steps, List<Warning> warnings) {
    public boolean has(Migration.Kind kind) {
        return steps.stream().anyMatch(step -> step.kind() == kind);
    }

    /** The steps that remove values, in words. */
    public String removals() {
        return steps.stream()
                .filter(Migration.Step::removesValues)
                .map(Migration.Step::description)
                .collect(joining(" "));
    }
}
