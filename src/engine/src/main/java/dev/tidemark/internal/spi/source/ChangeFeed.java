package dev.tidemark.internal.spi.source;

import dev.tidemark.internal.document.Document;
import java.time.Instant;
import java.util.Set;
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

    /**
     * Hands over those of the documents that were part of the export at an earlier time, as they were then.
     *
     * @return false if the source no longer keeps that time, and what it handed over does not count
     */
    boolean recall(Set<String> keys, Instant time, Consumer<Document> sink);
}
