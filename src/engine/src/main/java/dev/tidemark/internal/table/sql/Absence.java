package dev.tidemark.internal.table.sql;

import dev.tidemark.internal.spi.source.Extent;
import java.time.Instant;
import java.util.List;

/**
 * What a run has proved of the documents that it did not stage.
 *
 * @param complete where a document that was neither staged nor listed is gone
 * @param at a row that was read from this time on may be of a document that the run came too early for
 * @param listed whether any name was listed
 */
public record Absence(List<Extent> complete, List<Copies> copies, Instant at, boolean listed) {
    /** Rows in one extent that repeat documents which were staged in another. */
    public record Copies(Extent where, Extent originals) {}

    public boolean provesNothing() {
        return complete.isEmpty() && copies.isEmpty();
    }
}
