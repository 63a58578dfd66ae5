package dev.tidemark.internal.connector.bigquery;

import com.google.api.client.json.GenericJson;
import com.google.cloud.bigquery.Job;
import com.google.cloud.bigquery.JobConfiguration;
import com.google.cloud.bigquery.JobId;
import com.google.cloud.bigquery.JobInfo;
import com.google.cloud.bigquery.JobStatistics;
import com.google.cloud.bigquery.JobStatus;
import com.google.cloud.bigquery.QueryJobConfiguration;
import com.google.common.collect.Comparators;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.connector.google.ResumableUpload;
import dev.tidemark.internal.support.Retries;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts jobs under ids of our choosing, so that asking twice never runs one twice, and waits for their end. */
final class Jobs {
    private static final Logger LOG = LoggerFactory.getLogger(Jobs.class);
    private static final Duration FIRST_POLL = Duration.ofMillis(200);
    private static final Duration SLOWEST_POLL = Duration.ofSeconds(2);
    private static final Duration CANCELLING = Duration.ofSeconds(1);

    /** BigQuery itself ends a job after six hours of running. */
    private static final Duration LONGEST_WAIT = Duration.ofHours(7);

    private final Api api;
    private final Retries retries;
    private final String project;
    private final Supplier<@Nullable String> location;
    private final LongAdder billedBytes = new LongAdder();

    /** @param location gives null to let BigQuery choose, which does for a dry run only */
    Jobs(Api api, Retries retries, String project, Supplier<@Nullable String> location) {
        this.api = api;
        this.retries = retries;
        this.project = project;
        this.location = location;
    }

    /** With its location, since a job looked for elsewhere seems never to have existed. */
    JobId id(String name) {
        return JobId.newBuilder()
                .setProject(project)
                .setLocation(location.get())
                .setJob(name)
                .build();
    }

    /** By the queries that were run here. */
    long billedBytes() {
        return billedBytes.sum();
    }

    static String freshId() {
        return "tidemark_" + UUID.randomUUID();
    }

    /** Has BigQuery check a statement and the permissions that it needs. */
    Job dryRun(QueryJobConfiguration.Builder query) {
        JobInfo job = JobInfo.of(id(freshId()), query.setDryRun(true).build());
        Job checked = api.send(bigquery -> bigquery.create(job)).orElseThrow();
        return api.failure(checked).map(Jobs::failing).orElse(() -> checked).get();
    }

    /** Returns the job that succeeded. Only one that is known to have failed is followed by another. */
    Job run(String name, JobConfiguration configuration, Predicate<Job> mayRepeat) {
        AtomicInteger attempt = new AtomicInteger();
        // Only a confirmed failure is thrown at the retries. Any other leaves the job's fate open, and is carried past.
        Supplier<Job> outcome = retries.call(() -> {
            Job done;
            try {
                JobId job = id(name + "_" + attempt.incrementAndGet());
                start(job, configuration, () -> {});
                done = await(job);
                count(done);
            } catch (TidemarkException e) {
                return failing(e);
            }
            Optional<TidemarkException> failure = api.failure(done);
            if (failure.isPresent() && mayRepeat.test(done)) {
                throw failure.get();
            }
            return failure.map(Jobs::failing).orElse(() -> done);
        });
        return outcome.get();
    }

    /**
     * Starts the job, or finds it started.
     *
     * @param onUnknown told when a failure leaves open whether the job exists
     */
    void start(JobId id, JobConfiguration configuration, Runnable onUnknown) {
        submit(id, () -> retries.run(() -> insert(JobInfo.of(id, configuration), onUnknown)));
    }

    /** The same for a load job, which the last chunk of its upload starts. */
    void start(JobId id, ResumableUpload upload, Runnable onUnknown) {
        submit(id, () -> {
            try {
                upload.finish(Map.of(), GenericJson.class);
            } catch (TidemarkException e) {
                if (upload.mayHaveFinished()) {
                    onUnknown.run();
                }
                throw e;
            }
        });
    }

    boolean exists(JobId id) {
        return api.send(bigquery -> bigquery.getJob(id)).isPresent();
    }

    /**
     * Returns the job once it is done, whether it failed or not. An interrupt cancels it. The client's own wait takes a job
     * that it cannot find for one that is done.
     */
    Job await(JobId id) {
        long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
        Duration pause = api.scaled(FIRST_POLL).plusMillis(1);
        try {
            while (true) {
                Job job = retries.call(() -> api.once(bigquery -> bigquery.getJob(id))
                        .orElseThrow(() -> CommonCode.SERVICE_ERROR.transientFailure(
                                "BigQuery cannot find the job " + id.getJob() + ".", null)));
                if (job.getStatus() != null
                        && JobStatus.State.DONE.equals(job.getStatus().getState())) {
                    return job;
                } else if (System.nanoTime() - deadline > 0) {
                    cancel(id);
                    throw CommonCode.TIMED_OUT.unavailable(
                            "The job " + id.getJob() + " has not ended after seven hours.",
                            "See in BigQuery's console what holds it up, and run the export again.",
                            null);
                }
                Retries.pause(pause);
                pause = Comparators.min(SLOWEST_POLL, pause.multipliedBy(4).dividedBy(3));
            }
        } catch (TidemarkException e) {
            if (e.kind() == TidemarkException.Kind.STOPPED) {
                cancel(id);
            }
            throw e;
        }
    }

    /** A script's figure includes those of its statements. */
    private void count(Job done) {
        JobStatistics statistics = done.getStatistics();
        if (statistics instanceof JobStatistics.QueryStatistics query && query.getTotalBytesBilled() != null) {
            billedBytes.add(query.getTotalBytesBilled());
        }
    }

    private static Supplier<Job> failing(TidemarkException failure) {
        return () -> {
            throw failure;
        };
    }

    private void submit(JobId id, Runnable request) {
        try {
            request.run();
        } catch (TidemarkException e) {
            if (e.kind() == TidemarkException.Kind.STOPPED) {
                cancel(id);
            }
            // Every reply may have been lost while the job runs.
            if (e.kind() != TidemarkException.Kind.PASSING || !exists(id)) {
                throw e;
            }
        }
    }

    private void insert(JobInfo job, Runnable onUnknown) {
        try {
            api.once(bigquery -> bigquery.create(job), Api.EXISTS);
        } catch (TidemarkException e) {
            if (e.kind() == TidemarkException.Kind.PASSING) {
                onUnknown.run();
            }
            throw e;
        }
    }

    /** Only saves money and slots: nothing relies on a job having been stopped. */
    private void cancel(JobId id) {
        boolean interrupted = Thread.interrupted();
        try {
            api.onceWithin(CANCELLING, bigquery -> bigquery.cancel(id));
        } catch (TidemarkException e) {
            LOG.debug("The job {} was not cancelled", id.getJob(), e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
