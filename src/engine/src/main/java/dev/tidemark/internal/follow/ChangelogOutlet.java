package dev.tidemark.internal.follow;

import dev.tidemark.internal.export.Session;
import dev.tidemark.internal.schema.Findings;
import dev.tidemark.internal.spi.source.ChangeFeed;
import dev.tidemark.internal.spi.source.FeedPosition;
import dev.tidemark.internal.table.tail.TailFolder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Streams changes into a table in the Firebase layout, which is read directly and has no column for a position. Positions
 * go to a tail of their own, and can be a minute behind. What makes that safe is that a change is streamed only if it was
 * made after the stream began. No earlier follower and no run can have written such a change, since each of them ends the
 * stream first. Any other batch is published by a flush, which compares it with the table.
 */
final class ChangelogOutlet implements Outlet {
    private final Session session;
    private final ChangeFeed feed;
    private final Flusher flusher;
    private final FlushOutlet flushes;
    private final Pace pace;
    private final TailStarter starter;

    private @Nullable OpenTail tail;
    private @Nullable FeedPosition saved;

    /** By the source's clock. */
    private Instant streamBegan = Instant.MAX;

    /** Some of what the listener tells next may be in the table already, since the last attempt did not reach its end. */
    private boolean unfinished;

    private boolean flushed;

    ChangelogOutlet(Session session, ChangeFeed feed, Flusher flusher, FlushOutlet flushes, Pace pace) {
        this.session = session;
        this.feed = feed;
        this.flusher = flusher;
        this.flushes = flushes;
        this.pace = pace;
        starter = new TailStarter(session, flusher);
    }

    @Override
    public void open() {
        current();
    }

    @Override
    public long deliver(ChangeSet batch, FeedPosition until) {
        if (batch.changes().isEmpty()) {
            save(until);
            return 0;
        }
        OpenTail into = current();
        boolean fresh = !unfinished && batch.consistent() && batch.isAllAfter(streamBegan);
        unfinished = true;
        ChangelogLines lines = new ChangelogLines(flusher.quiet(), feed, into, batch);
        Appender.Result result = fresh ? lines.stream() : null;
        long rows = lines.streamed();
        if (result == Appender.Result.ENDED) {
            end();
            current();
        }
        // The backlog fills while a flush is made, but a collection whose rows all need one must not get one after
        // another.
        flushed = result != Appender.Result.WRITTEN && result != Appender.Result.ENDED && fresh;
        if (result != Appender.Result.WRITTEN) {
            rows += flushes.deliver(batch, until);
            saved = until;
        }
        unfinished = !batch.consistent();
        return rows;
    }

    @Override
    public @Nullable FeedPosition saved() {
        return saved;
    }

    @Override
    public void save(FeedPosition position) {
        while (current().append(new ArrayList<>(), position) != Appender.Result.WRITTEN) {
            end();
        }
        saved = position;
    }

    @Override
    public void saveAtStop(FeedPosition position) {
        if (tail != null) {
            tail.appendLast(position);
        }
    }

    @Override
    public Duration savesEvery() {
        return pace.streamedPositions();
    }

    @Override
    public Duration gather() {
        return flushed ? flushes.gather() : pace.gather();
    }

    @Override
    public Duration leastGap() {
        return flushed ? flushes.leastGap() : Duration.ZERO;
    }

    @Override
    public void close() {
        end();
    }

    private OpenTail current() {
        if (tail == null) {
            streamBegan = Instant.MAX;
            new TailFolder(session.table()).foldAll();
            tail = starter.start(Findings.none());
        }
        if (streamBegan.equals(Instant.MAX)) {
            streamBegan = feed.now();
        }
        return tail;
    }

    private void end() {
        if (tail != null) {
            tail.close();
            tail = null;
        }
    }
}
