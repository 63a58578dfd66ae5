package dev.tidemark.internal.follow;

import com.google.common.collect.Comparators;
import dev.tidemark.internal.spi.source.FeedPosition;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Publishes each batch, for a table that can have no tail. */
final class FlushOutlet implements Outlet {
    /** BigQuery limits the statements on a table. */
    private static final Duration LEAST_GAP = Duration.ofSeconds(1);

    private final Flusher flusher;
    private final Repairs repairs;
    private final Duration flush;
    private final Pace pace;
    private @Nullable FeedPosition saved;

    FlushOutlet(Flusher flusher, Repairs repairs, Duration flush, Pace pace) {
        this.flusher = flusher;
        this.repairs = repairs;
        this.flush = flush;
        this.pace = pace;
    }

    @Override
    public long deliver(ChangeSet batch, FeedPosition until) {
        long rows = repairs.inTurn(
                () -> flusher.publish(batch.changes(), batch.since().time(), until));
        saved = until;
        return rows;
    }

    @Override
    public @Nullable FeedPosition saved() {
        return saved;
    }

    @Override
    public void save(FeedPosition position) {
        repairs.inTurn(() -> flusher.advance(position));
        saved = position;
    }

    @Override
    public Duration savesEvery() {
        return pace.storedPositions();
    }

    @Override
    public Duration gather() {
        return flush;
    }

    @Override
    public Duration leastGap() {
        return Comparators.min(LEAST_GAP, flush);
    }
}
