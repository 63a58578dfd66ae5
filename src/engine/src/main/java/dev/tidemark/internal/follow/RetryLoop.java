package dev.tidemark.internal.follow;

import com.google.common.collect.Comparators;
import com.google.common.collect.Sets;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.TidemarkException.Kind;
import dev.tidemark.internal.export.Session;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.support.Retries;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;

/** Repeats work for as long as it takes. A run gives up and is started again; a follower has nobody to do that. */
record RetryLoop(Events events, Duration firstDelay, Set<Kind> outlasted) {
    private static final Duration FIRST_DELAY = Duration.ofSeconds(2);
    private static final Duration LONGEST_DELAY = Duration.ofMinutes(1);

    /** Outlasts outages and quotas. */
    static RetryLoop of(Session session) {
        return new RetryLoop(
                session.events(),
                Comparators.min(
                        FIRST_DELAY, Objects.requireNonNullElse(session.export().flush(), FIRST_DELAY)),
                Set.of(Kind.PASSING, Kind.UNAVAILABLE));
    }

    /** Also waits for other runs. */
    RetryLoop forRuns() {
        return new RetryLoop(events, firstDelay, Sets.union(outlasted, Set.of(Kind.SUPERSEDED)));
    }

    /** Only waits for other runs, so that a wrong address is told at once. */
    RetryLoop atStart() {
        return new RetryLoop(events, firstDelay, Set.of(Kind.SUPERSEDED));
    }

    void run(Runnable work) {
        call(() -> {
            work.run();
            return true;
        });
    }

    <T> T call(Supplier<T> work) {
        Duration delay = firstDelay;
        for (int attempt = 1; ; attempt++) {
            try {
                return work.get();
            } catch (TidemarkException e) {
                if (!outlasted.contains(e.kind())) {
                    throw e;
                }
                delay = Comparators.min(delay, LONGEST_DELAY);
                events.retrying(e.problem(), attempt, delay);
                Retries.pause(delay);
                delay = delay.multipliedBy(2);
            }
        }
    }
}
