package dev.tidemark.workbench.schedules;

import dev.tidemark.api.Cost;
import dev.tidemark.api.Health;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TableStatus;
import dev.tidemark.api.Verdict;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.history.RunRecord;
import dev.tidemark.workbench.text.Figures;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prometheus' view of the scheduled exports. Labels hold only names of exports and fixed words. A scrape calls no service. */
final class Metrics implements MultiCollector {
    private final Supplier<Map<ExportRef, TableStatus>> cached;
    private final Counter runs = Counter.builder()
            .name("tidemark_runs")
            .help("Runs, repairs and followers that have ended in this process.")
            .labelNames("export", "kind", "status")
            .withoutExemplars()
            .build();
    private final Counter published = Counter.builder()
            .name("tidemark_published_changes")
            .help("Changes that this process has brought into the table.")
            .labelNames("export")
            .withoutExemplars()
            .build();
    private volatile List<ExportRef> exports = List.of();

    Metrics(Supplier<Map<ExportRef, TableStatus>> cached) {
        this.cached = cached;
    }

    void show(List<ExportRef> scheduled) {
        exports = scheduled;
    }

    /** Counts what the watcher hears. */
    Schedules.Watcher counting(ExportRef ref, RunRecord.Kind kind, Schedules.Watcher watcher) {
        return new Schedules.Watcher() {
            private long counted;

            @Override
            public void accept(RunEvent event) {
                if (event instanceof RunEvent.Following following) {
                    count(following.published());
                }
                watcher.accept(event);
            }

            @Override
            public void ended(RunSummary summary) {
                end(summary.status(), summary.published());
                watcher.ended(summary);
            }

            @Override
            public void ended(VerifySummary repair) {
                end(RunSummary.Status.SUCCEEDED, repair.repaired());
                watcher.ended(repair);
            }

            private void end(RunSummary.Status status, long changes) {
                count(changes);
                runs.labelValues(ref.name(), Figures.word(kind), Figures.word(status))
                        .inc();
            }

            private synchronized void count(long soFar) {
                published.labelValues(ref.name()).inc(Math.max(0, soFar - counted));
                counted = Math.max(counted, soFar);
            }
        };
    }

    @Override
    public MetricSnapshots collect() {
        Map<ExportRef, TableStatus> known = cached.get();
        Map<String, TableStatus> statuses = new TreeMap<>();
        GaugeSnapshot.Builder health = GaugeSnapshot.builder()
                .name("tidemark_table_health")
                .help("1 for the health that the table has, and 0 for the others.");
        Set<String> named = new HashSet<>();
        Instant now = Instant.now();
        for (ExportRef ref : exports) {
            TableStatus status = known.get(ref);
            // Two files can have one name, as orders.yaml and orders.yml do, and a series must be there only once.
            if (named.add(ref.name())) {
                Health present = health(status, now);
                Stream.of(Health.values())
                        .forEach(each -> health.dataPoint(point(
                                Labels.of("export", ref.name(), "health", Figures.word(each)),
                                each == present ? 1 : 0)));
                statuses.compute(ref.name(), (name, none) -> status);
            }
        }
        return MetricSnapshots.of(
                health.build(),
                runs.collect(),
                published.collect(),
                gauge(
                        statuses,
                        "last_check_timestamp_seconds",
                        "When the table was last found up to date.",
                        status -> seconds(status.lastCheck())),
                gauge(
                        statuses,
                        "last_change_timestamp_seconds",
                        "When a change last reached the table.",
                        status -> seconds(status.lastChange())),
                gauge(
                        statuses,
                        "source_documents",
                        "Documents in the source at the last count.",
                        status -> Optional.ofNullable(status.verdict()).map(Verdict::documents)),
                gauge(
                        statuses,
                        "table_rows",
                        "Live rows in the table at the last count.",
                        status -> Optional.ofNullable(status.verdict()).map(Verdict::rows)),
                gauge(
                        statuses,
                        "follower_lag_seconds",
                        "How far a follower that is at work is behind.",
                        status -> Optional.ofNullable(health(status, now) == Health.STALE ? null : status.lag())
                                .map(lag -> (double) lag.toMillis() / 1000)),
                gauge(
                        statuses,
                        "monthly_cost_dollars",
                        "What thirty days cost at the recent rate, at list prices.",
                        status -> Optional.ofNullable(status.monthly()).map(Cost::dollars)));
    }

    /** A status is worked out when something happens, and a table goes stale when nothing does. */
    private static Health health(@Nullable TableStatus status, Instant now) {
        if (status == null) {
            return Health.NEVER;
        }
        return status.health() == Health.OK
                        && status.staleAt() != null
                        && status.staleAt().isBefore(now)
                ? Health.STALE
                : status.health();
    }

    private static GaugeSnapshot gauge(
            Map<String, TableStatus> statuses,
            String name,
            String help,
            Function<TableStatus, Optional<? extends Number>> value) {
        GaugeSnapshot.Builder gauge =
                GaugeSnapshot.builder().name("tidemark_" + name).help(help);
        statuses.forEach((export, status) -> value.apply(status)
                .ifPresent(number -> gauge.dataPoint(point(Labels.of("export", export), number.doubleValue()))));
        return gauge.build();
    }

    private static GaugeSnapshot.GaugeDataPointSnapshot point(Labels labels, double value) {
        return GaugeSnapshot.GaugeDataPointSnapshot.builder()
                .labels(labels)
                .value(value)
                .build();
    }

    private static Optional<Long> seconds(@Nullable Instant time) {
        return Optional.ofNullable(time).map(Instant::getEpochSecond);
    }
}
