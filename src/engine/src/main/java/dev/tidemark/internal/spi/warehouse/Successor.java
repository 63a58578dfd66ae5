package dev.tidemark.internal.spi.warehouse;

import dev.tidemark.internal.schema.Column;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table that is to take another's place.
 *
 * @param former the name of the other table's column that it stands for, if there is one
 */
public record Successor(Column column, @Nullable String former) {

    /** Whether it is that column but for its name, so that all of the old definition can be kept. */
    public boolean repeats(Column old) {
        return old.type() == column.type()
                && old.mode() == column.mode()
                && old.fields().equals(column.fields());
    }
}
