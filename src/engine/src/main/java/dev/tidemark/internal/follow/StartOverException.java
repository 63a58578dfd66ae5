package dev.tidemark.internal.follow;

/** The table is no longer the one that the follower was writing to, so its position has to be found anew. */
public final class StartOverException extends RuntimeException {
    StartOverException(String reason) {
        super(reason);
    }
}
