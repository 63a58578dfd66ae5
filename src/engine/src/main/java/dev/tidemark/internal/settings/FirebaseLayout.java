package dev.tidemark.internal.settings;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.FieldPath;
import org.jspecify.annotations.Nullable;

/**
 * The table of the Firebase extension, in place of typed columns.
 *
 * @param oldData whether {@code old_data} is filled
 * @param pathParams whether the wildcards' values go to {@code path_params}
 * @param timeColumn null if the table has none
 */
public record FirebaseLayout(
        boolean oldData, boolean pathParams, @Nullable TimeColumn timeColumn) {
    /**
     * A further column that repeats a time from each document, so that the table can be partitioned by it.
     *
     * @param type TIMESTAMP, DATETIME or DATE; the last two in UTC
     */
    public record TimeColumn(String name, ColumnType type, FieldPath field) {
        /** Stored in the state, so it is a format. */
        public String spelling() {
            return name + " " + type + " from " + field;
        }
    }
}
