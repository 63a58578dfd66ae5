package dev.tidemark.workbench.history;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;

/** A rate over the last ten seconds, which follows a change of speed and falls to zero in a stall. */
final class Pace {
    private static final Duration WINDOW = Duration.ofSeconds(10);
    private static final Duration STEP = Duration.ofMillis(250);

    private record Reading(Instant time, long total) {}

    private final Deque<Reading> readings = new ArrayDeque<>();
    private long total;

    void add(Instant now, long count) {
        total += count;
        if (readings.isEmpty() || readings.getLast().time().plus(STEP).isBefore(now)) {
            readings.add(new Reading(now, total));
            forgetBefore(now.minus(WINDOW));
        }
    }

    double perSecond(Instant now) {
        forgetBefore(now.minus(WINDOW));
        Reading first = readings.peekFirst();
        if (first == null || first.time().plus(STEP).isAfter(now)) {
            return 0;
        }
        return (total - first.total())
                * 1000.0
                / Duration.between(first.time(), now).toMillis();
    }

    /** Keeps one reading from before the time, to measure from. */
    private void forgetBefore(Instant time) {
        Reading last = null;
        while (!readings.isEmpty() && readings.getFirst().time().isBefore(time)) {
            last = readings.removeFirst();
        }
        if (last != null) {
            readings.addFirst(last);
        }
    }
}
