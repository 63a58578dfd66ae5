package dev.tidemark.workbench.history;

import dev.tidemark.api.Cost;
import dev.tidemark.api.Preview;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunEvent.BatchStage;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.api.Warning;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Folds the events of one run. An event costs little, so a display takes a snapshot at its own pace, on any thread. */
public final class ProgressTracker implements Consumer<RunEvent> {
    /** Reading that has been silent for this long is waiting, even though no call has failed yet. */
    private static final Duration SILENCE = Duration.ofSeconds(5);
    /** After a call has failed, this much silence tells that the other batches are not getting on either. */
    private static final Duration SILENCE_IN_RETRY = Duration.ofSeconds(1);

    private final InstantSource clock;
    private final Instant started;
    private final Map<Integer, Progress.Batch> batches = new LinkedHashMap<>();
    private final Map<String, RunEvent.JobChanged> jobs = new LinkedHashMap<>();
    private final Set<Warning> warnings = new LinkedHashSet<>();
    private final Pace pace = new Pace();
    private String runId = "";
    private RunEvent.Stage stage = RunEvent.Stage.PLANNING;
    private boolean resumed;
    private long documents;
    private long rows;
    private long bytes;
    private int retries;
    private @Nullable Instant lastRead;
    private @Nullable Cost cost;
    private RunEvent.@Nullable Retrying retry;
    private RunEvent.@Nullable Following following;
    private @Nullable RunSummary summary;
    private @Nullable VerifySummary compared;

    public ProgressTracker() {
        this(InstantSource.system());
    }

    public ProgressTracker(InstantSource clock) {
        this.clock = clock;
        this.started = clock.instant();
    }

    @Override
    public synchronized void accept(RunEvent event) {
        if (event instanceof RunEvent.Started start) {
            runId = start.runId();
        } else if (event instanceof RunEvent.StageChanged change) {
            stage = change.stage();
            retry = null;
        } else if (event instanceof RunEvent.Planned plan) {
            planned(plan);
        } else if (event instanceof RunEvent.BatchChanged change) {
            batchChanged(change);
        } else if (event instanceof RunEvent.JobChanged job) {
            jobs.put(job.jobId(), job);
            job.batches().forEach(number -> mark(number, job, null));
            retry = null;
        } else if (event instanceof RunEvent.Retrying waiting) {
            retries++;
            retry = waiting;
            if (waiting.batch() != null) {
                mark(waiting.batch(), null, waiting);
            }
        } else if (event instanceof RunEvent.Following live) {
            following = live;
            retry = null;
        } else if (event instanceof RunEvent.Warned warning) {
            warnings.add(warning.warning());
        } else if (event instanceof RunEvent.Compared comparison) {
            compared = comparison.summary();
        } else if (event instanceof RunEvent.Finished finished) {
            summary = finished.summary();
            warnings.addAll(summary.warningDetails());
            retry = null;
        }
    }

    /** What a repair found and fixed, even if it failed afterwards. */
    public synchronized Optional<VerifySummary> compared() {
        return Optional.ofNullable(compared);
    }

    public synchronized Progress snapshot() {
        Instant now = clock.instant();
        boolean reading = stage == RunEvent.Stage.READING && summary == null;
        boolean waiting = (reading && lastRead != null)
                ? lastRead.plus(retry == null ? SILENCE : SILENCE_IN_RETRY).isBefore(now)
                : retry != null;
        double rate = reading && !waiting ? pace.perSecond(now) : 0;
        return new Progress(
                runId,
                stage,
                resumed,
                documents,
                rows,
                bytes,
                rate,
                summary == null ? Duration.between(started, now) : summary.elapsed(),
                rate > 0 ? Duration.ofSeconds((long) Math.ceil(Math.max(0, documents - rows) / rate)) : null,
                cost,
                List.copyOf(batches.values()),
                List.copyOf(jobs.values()),
                retries,
                retry,
                waiting,
                List.copyOf(warnings),
                following,
                summary);
    }

    private void planned(RunEvent.Planned plan) {
        resumed = plan.resumed();
        documents = plan.documents();
        cost = plan.cost();
        rows = 0;
        bytes = 0;
        retry = null;
        lastRead = null;
        batches.clear();
        // A follower plans again for each repair, and lives for months.
        jobs.clear();
        for (Preview.Batch batch : plan.batches()) {
            batches.put(
                    batch.number(),
                    new Progress.Batch(
                            batch.number(),
                            batch.description(),
                            BatchStage.WAITING,
                            batch.documents(),
                            0,
                            0,
                            null,
                            null));
        }
        pace.add(clock.instant(), 0);
    }

    private void batchChanged(RunEvent.BatchChanged change) {
        Progress.Batch old = batches.get(change.batch());
        if (old == null) {
            return;
        }
        rows += change.rows() - old.rows();
        bytes += change.bytes() - old.bytes();
        // A resumed batch goes straight from waiting to staged, and says nothing about the speed of this run.
        if (old.stage() == BatchStage.READING || change.stage() == BatchStage.READING) {
            lastRead = clock.instant();
            pace.add(clock.instant(), Math.max(0, change.rows() - old.rows()));
        }
        if (retry != null && (retry.batch() == null || retry.batch() == change.batch())) {
            retry = null;
        }
        batches.put(
                old.number(),
                new Progress.Batch(
                        old.number(),
                        old.description(),
                        change.stage(),
                        old.documents(),
                        change.rows(),
                        change.bytes(),
                        old.job(),
                        null));
    }

    private void mark(int number, RunEvent.@Nullable JobChanged job, RunEvent.@Nullable Retrying waiting) {
        batches.computeIfPresent(
                number,
                (key, old) -> new Progress.Batch(
                        number,
                        old.description(),
                        old.stage(),
                        old.documents(),
                        old.rows(),
                        old.bytes(),
                        job == null ? old.job() : job,
                        waiting));
    }
}
