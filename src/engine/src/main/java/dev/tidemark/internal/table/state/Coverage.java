package dev.tidemark.internal.table.state;

import org.jspecify.annotations.Nullable;

/**
 * What a table's owner expects it to hold.
 *
 * @param origin the cursor position from which on it is compared with its source, if it was begun or adopted there
 */
public record Coverage(@Nullable Long origin, Provenance provenance) {
    public static final Coverage EVERYTHING = new Coverage(null, Provenance.OWN);

    /** Who filled the table first. Its owner may rely on rows that runs never used to delete. */
    public enum Provenance {
        OWN,
        /** A release whose runs saw no hard deletes, or one whose state is lost. */
        RELEASED,
        ADOPTED
    }
}
