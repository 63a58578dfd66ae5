package dev.tidemark.internal.spi.source;

import java.time.Instant;

/**
 * A view of the source that stands still.
 *
 * @param id the server's name for it; empty where the source has no snapshots
 * @param openedAt by the warehouse's clock; the read time of documents whose source tells none
 */
public record Snapshot(String id, Instant openedAt) {}
