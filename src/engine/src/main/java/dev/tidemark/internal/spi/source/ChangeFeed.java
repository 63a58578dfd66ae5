package dev.tidemark.internal.spi.source;

import java.time.Instant;
import java.util.function.Consumer;

/** A source's changes as they happen. Several writes to one document may arrive as one, and a change may come twice. */
public interface ChangeFeed {
    /** The present. A read that begins after this call sees every write up to there. */
    FeedPosition present();

    /** By the source's clock. */
    default Instant now() {
        return present().time();
    }

    /**
     * Hands the changes after a position to the sink, on the calling thread, and ends only by throwing. It holds nothing for
     * each document, and a sink that blocks holds the source back. Transient faults are retried here.
     *
     * @param deletes whether to tell of documents that are gone, and to find out whether any went untold
     */
    void listen(FeedPosition from, boolean deletes, Consumer<Notice> sink);
}
