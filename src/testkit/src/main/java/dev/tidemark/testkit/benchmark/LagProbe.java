package dev.tidemark.testkit.benchmark;

import com.google.common.math.Quantiles;
import com.google.common.util.concurrent.Futures;
import dev.tidemark.testkit.firestore.Churn;
import dev.tidemark.testkit.google.GoogleServer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Asks a view again and again for its newest order, as a reader would. A change counts as shown once an answer has its
 * order or a later one, so the lag includes the wait for the next query and that query's own time.
 */
final class LagProbe implements AutoCloseable {
    private static final int TARGET_SECONDS = 3;

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final NavigableMap<Long, Instant> shown = new ConcurrentSkipListMap<>();
    private final Churn churn;
    private final int earlier;
    private final Future<?> asking;

    /** The changes that were made before now do not count. */
    LagProbe(String view, Churn churn, Duration pause) {
        this.churn = churn;
        this.earlier = churn.changes().size();
        asking = timer.scheduleWithFixedDelay(
                () -> shown.putIfAbsent(newest(view), Instant.now()), 0, pause.toMillis(), TimeUnit.MILLISECONDS);
    }

    static long newest(String table) {
        Map<String, Object> row = GoogleServer.shared()
                .query("SELECT MAX(number) AS n FROM raw." + table)
                .get(0);
        return (Long) row.get("n");
    }

    /** Deletes at the very end are left out, since no later order tells of them. */
    static long lastWritten(Churn churn) {
        return churn.changes().stream()
                .filter(change -> !change.delete())
                .mapToLong(Churn.Change::number)
                .max()
                .orElseThrow();
    }

    static void report(List<LagProbe> probes) {
        List<Double> lags = probes.stream().flatMap(LagProbe::lags).toList();
        Report.line(
                "  %-46s %7.2f   of %,d changes",
                "seconds of lag, median", Quantiles.median().compute(lags), lags.size());
        Report.atMost(
                "seconds of lag, 99th percentile",
                Quantiles.percentiles().index(99).compute(lags),
                TARGET_SECONDS);
    }

    /** Throws what a query failed with. */
    boolean hasSeenAll() {
        if (asking.isDone()) {
            Futures.getUnchecked(asking);
        }
        return shown.ceilingKey(lastWritten(churn)) != null;
    }

    @Override
    public void close() {
        timer.shutdown();
    }

    private Stream<Double> lags() {
        return churn.changes().subList(earlier, (int) lastWritten(churn) + 1).stream()
                .map(change -> Duration.between(
                        change.at(), shown.ceilingEntry(change.number()).getValue()))
                .map(lag -> (double) lag.toMillis() / 1000);
    }
}
