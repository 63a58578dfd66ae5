package dev.tidemark.internal.spi.warehouse;

import dev.tidemark.api.TidemarkException;

/** How a load job ended. After a failure that is not transient, the table may hold some of the rows and is of no use. */
public sealed interface LoadOutcome {
    record Loaded(long rows) implements LoadOutcome {}

    /** Confirmed. If the cause is transient, no row was loaded and the same files may go under a new job id. */
    record Failed(TidemarkException cause) implements LoadOutcome {}

    /** The job may exist, and may yet load its rows. Only the same id may be used again. */
    record Unknown(TidemarkException cause) implements LoadOutcome {}
}
