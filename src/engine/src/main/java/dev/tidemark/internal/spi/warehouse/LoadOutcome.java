package dev.tidemark.internal.spi.warehouse;

import dev.tidemark.api.TidemarkException;

/** How a load job ended. It loads all of its rows or none. */
public sealed interface LoadOutcome {
    record Loaded(long rows) implements LoadOutcome {}

    /** Confirmed, so the same files may go under a new job id. The cause's kind tells whether that can help. */
    record Failed(TidemarkException cause) implements LoadOutcome {}

    /** The job may exist, and may yet load its rows. Only the same id may be used again. */
    record Unknown(TidemarkException cause) implements LoadOutcome {}
}
