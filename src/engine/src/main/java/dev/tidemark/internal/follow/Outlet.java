package dev.tidemark.internal.follow;

import dev.tidemark.internal.spi.source.FeedPosition;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Takes a follower's changes to the warehouse by one {@link Route}. One thread calls it at a time. */
interface Outlet extends AutoCloseable {
    /** Makes it ready, before the listener starts. */
    default void open() {}

    /**
     * Returns once queries see the changes. It can be repeated after any failure.
     *
     * @param until the position that may be saved with them
     * @return the number of rows written
     * @throws StartOverException if the table was emptied or built anew
     */
    long deliver(ChangeSet batch, FeedPosition until);

    /** The position that a restart would find; null while that is still the one from before. */
    @Nullable
    FeedPosition saved();

    /** Saves a position up to which everything has been delivered. */
    void save(FeedPosition position);

    /** One attempt at the same, which starts nothing that would take long. */
    default void saveAtStop(FeedPosition position) {
        save(position);
    }

    /** The time after which a position is worth saving by itself. */
    Duration savesEvery();

    /** The time between the starts of two deliveries, unless the backlog fills. */
    Duration gather();

    /** The same, however fast the backlog fills. */
    Duration leastGap();

    /**
     * Called after each batch, also an empty one.
     *
     * @param count one that is due, to be made while the table holds what has been delivered and nothing later
     */
    default void tend(@Nullable Runnable count, Runnable prune) {
        if (count != null) {
            count.run();
        }
        prune.run();
    }

    @Override
    default void close() {}
}
