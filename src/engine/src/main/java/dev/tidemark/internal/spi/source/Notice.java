package dev.tidemark.internal.spi.source;

import dev.tidemark.internal.document.Document;
import java.time.Instant;
import java.util.function.Supplier;

/** What a {@link ChangeFeed} tells. All times are by the source's clock. */
public sealed interface Notice {
    /**
     * A document was created or edited. It stays encoded until it is asked for, which takes a tenth of the memory.
     *
     * @param at when it was written
     * @param created it did not exist at the last {@link Complete}, though it may have been edited since
     * @param bytes its encoded size
     */
    record Written(Instant at, boolean created, int bytes, Supplier<Document> document) implements Notice {}

    /**
     * A document was deleted, or no longer matches the filter.
     *
     * @param document has no version, only the fields that its path gives, and is read at a time when it was gone
     */
    record Gone(Document document) implements Notice {}

    /**
     * Everything up to this position has been told, or reported as {@link Missed}. Listening can go on from here.
     *
     * @param unverified documents may have gone untold since the last such position
     */
    record Complete(FeedPosition until, boolean unverified) implements Notice {}

    /**
     * Changes since the last {@link Complete} will never be told, so that only a full scan can find them.
     *
     * @param reason a sentence for the user
     */
    record Missed(String reason) implements Notice {}
}
