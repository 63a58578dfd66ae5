package dev.tidemark.internal.follow;

import dev.tidemark.internal.export.Session;
import dev.tidemark.internal.spi.source.FeedPosition;
import dev.tidemark.internal.spi.source.Notice;
import dev.tidemark.internal.support.Backoff;
import dev.tidemark.internal.table.tail.TailFolder;
import java.time.Duration;
import java.util.List;

/** The outlet into a tail, for a test that plays the listener and chooses when to fold. */
public final class HandTail implements AutoCloseable {
    private final Session session;
    private final Flusher flusher;
    private final TailOutlet outlet;

    /** @param flusher one that has claimed the table */
    public HandTail(Session session, Flusher flusher) {
        this.session = session;
        this.flusher = flusher;
        outlet = new TailOutlet(
                session,
                flusher,
                new Repairs(session, null, null),
                Duration.ZERO,
                new Pace(new Backoff(Duration.ofMillis(1))));
    }

    public long stream(List<Change> changes, FeedPosition since, FeedPosition until) {
        List<Notice> notices = changes.stream()
                .<Notice>map(change -> change.kind() == Change.Kind.REMOVED
                        ? new Notice.Gone(change.document())
                        : new Notice.Written(
                                change.document().readAt(), change.kind() == Change.Kind.CREATED, 0, change::document))
                .toList();
        return outlet.deliver(new ChangeSet(notices, since, until, true, false), until);
    }

    /** Starts the follower's next piece of work, as if a fold were always due. */
    public void tend(Runnable prune) {
        outlet.tend(null, prune);
    }

    @Override
    public void close() {
        outlet.close();
    }

    /** @return the rows that the last fold wrote */
    public long fold() {
        new TailFolder(session.table()).foldAll();
        return flusher.own().state().following().lastFlush().published();
    }
}
