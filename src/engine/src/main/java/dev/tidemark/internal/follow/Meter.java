package dev.tidemark.internal.follow;

import com.google.common.collect.Comparators;
import dev.tidemark.api.RunEvent;
import dev.tidemark.internal.support.Events;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** A follower's totals, lag and rate. */
final class Meter {
    private final Events events;
    private long changes;
    private long scanned;
    private long published;
    private Duration sourceAhead = Duration.ZERO;
    private long lastReport = System.nanoTime();

    Meter(Events events) {
        this.events = events;
    }

    /** Lag is measured on the source's clock, which this machine's may be far from. */
    synchronized void start(Instant sourceTime) {
        sourceAhead = Duration.between(Instant.now(), sourceTime);
        lastReport = System.nanoTime();
        events.send(new RunEvent.Following(changes, published, Duration.ZERO, 0));
    }

    /** For runs and repairs. */
    synchronized void add(long documents, long rows) {
        scanned += documents;
        published += rows;
    }

    /** The lag is the age of the batch's oldest change, now that queries see it. */
    synchronized void report(ChangeSet batch, long rows) {
        long count = batch.changes().size();
        long now = System.nanoTime();
        double rate = (double) count * 1e9 / (double) Math.max(1, now - lastReport);
        lastReport = now;
        changes += count;
        published += rows;
        events.send(new RunEvent.Following(changes, published, age(batch.oldest()), rate));
    }

    /** While changes are gathered for a flush. */
    synchronized void reportWaiting(Optional<Instant> oldest) {
        events.send(new RunEvent.Following(changes, published, age(oldest), 0));
    }

    private Duration age(Optional<Instant> change) {
        return Comparators.max(
                Duration.ZERO,
                change.map(time -> Duration.between(time, Instant.now().plus(sourceAhead)))
                        .orElse(Duration.ZERO));
    }

    synchronized long read() {
        return scanned + changes;
    }

    synchronized long published() {
        return published;
    }
}
