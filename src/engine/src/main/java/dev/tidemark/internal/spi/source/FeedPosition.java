package dev.tidemark.internal.spi.source;

import java.time.Instant;

/**
 * A point in a {@link ChangeFeed} from which listening can go on.
 *
 * @param time by the source's clock, for people and for comparing with the times of rows
 * @param token what the source resumes by. The state stores it without looking inside
 */
public record FeedPosition(Instant time, String token) {
    /** For a source that resumes by time, as every follower of format 1 did. */
    public static FeedPosition at(Instant time) {
        return new FeedPosition(time, time.toString());
    }
}
