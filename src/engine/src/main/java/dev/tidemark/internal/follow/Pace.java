package dev.tidemark.internal.follow;

import dev.tidemark.internal.support.Backoff;
import java.time.Duration;

/** The times that keep a follower within BigQuery's quotas and Firestore's billing, in proportion to the backoff. */
record Pace(Backoff backoff) {
    /** So many tails can be started for new columns without a wait. */
    static final int TAILS_AT_ONCE = 10;

    /** Between two appends, unless the backlog is full. */
    Duration gather() {
        return backoff.scaled(Duration.ofMillis(500));
    }

    /** Between two reports while nothing changes. What is due is also looked for this often. */
    Duration reports() {
        return backoff.scaled(Duration.ofSeconds(10));
    }

    /** The least age at which a fold ends a tail. That changes a view twice, and BigQuery allows 1,500 changes a day. */
    Duration tailLife() {
        return backoff.scaled(Duration.ofMinutes(10));
    }

    /** Between a tail's leaving the views and its drop. A query that began just before may still look for it. */
    Duration dropDelay() {
        return backoff.scaled(Duration.ofMinutes(1));
    }

    /** Between two tails that are started for new columns, once the first ones are used up. Each changes the table too. */
    Duration growth() {
        return backoff.scaled(Duration.ofMinutes(2));
    }

    /** Between two positions that are streamed while nothing changes, which is free. */
    Duration streamedPositions() {
        return backoff.scaled(Duration.ofMinutes(1));
    }

    /** The same where that takes a statement. Firestore bills a listener anew that has been away for 30 minutes. */
    Duration storedPositions() {
        return backoff.scaled(Duration.ofMinutes(10));
    }
}
