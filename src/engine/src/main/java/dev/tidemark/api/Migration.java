package dev.tidemark.api;

import java.util.List;

/**
 * What it takes to bring a table and its backups in line with the export's {@code fields} settings.
 *
 * @param steps none if the table is in line
 * @param applied false for a preview
 */
public record Migration(String export, List<Step> steps, Cost cost, boolean applied, List<Warning> warnings) {

    public enum Kind {
        RENAME,
        RETYPE,
        /** Values that wait in {@code _extra} move to their column. */
        TAKE_IN,
        EXCLUDE,
        HASH,
        /** A rule is gone. The source is read, to make sure that the rule covered nothing. */
        UNMASK,
        /** The source is read, so that each document's row gets the version which the new masks give it. */
        CARRY_VERSIONS,
        /** An earlier migration was interrupted. */
        FINISH
    }

    /**
     * @param field a path as the export file has it; empty for a step about the whole table
     * @param rows how many are concerned. Within JSON, a field is counted by its last name, so this is an upper bound
     */
    public record Step(Kind kind, String table, String field, long rows, String description) {
        /** Whether clear values are gone for good afterwards. */
        public boolean removesValues() {
            return rows > 0 && (kind == Kind.EXCLUDE || kind == Kind.HASH);
        }
    }

    public Migration {
        steps = List.copyOf(steps);
        warnings = List.copyOf(warnings);
    }

    public boolean removesValues() {
        return steps.stream().anyMatch(Step::removesValues);
    }
}
