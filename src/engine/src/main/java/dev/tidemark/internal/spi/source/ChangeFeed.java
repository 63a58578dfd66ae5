package dev.tidemark.internal.spi.source;

import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;

/** A source's changes as they happen. Several writes to one document may arrive as one, and a change may come twice. */
public interface ChangeFeed {
    /** By the source's clock. A read that begins after this call sees every write up to that time. */
    Instant now();

    /** How many documents there were at a time; empty if the source has forgotten it. */
    Optional<Count> count(Instant at);

    /** @param exact if not, there were at most so many */
    record Count(long documents, boolean exact) {}

    /**
     * Hands the changes after a time to the sink, on the calling thread, and ends only by throwing. It holds nothing for
     * each document, and a sink that blocks holds the source back. Transient faults are retried here.
     *
     * @param deletes whether to tell of documents that are gone, and to find out whether any went untold
     */
    void listen(Instant from, boolean deletes, Consumer<Notice> sink);
}
