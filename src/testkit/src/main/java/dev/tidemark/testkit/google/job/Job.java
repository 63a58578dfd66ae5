package dev.tidemark.testkit.google.job;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.tidemark.testkit.google.LoggedJob;
import dev.tidemark.testkit.google.http.ApiError;
import dev.tidemark.testkit.google.http.Json;
import dev.tidemark.testkit.google.table.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;

/** One job, from its acceptance to its end. */
public final class Job {
    private final Reference reference;
    private final ObjectNode configuration;
    private final Instant created;
    private final CountDownLatch cancelled = new CountDownLatch(1);
    private final CountDownLatch done = new CountDownLatch(1);
    private volatile End end;

    public record Reference(String project, String location, String id) {
        public ObjectNode json() {
            return Json.object()
                    .put("projectId", project)
                    .put("location", location)
                    .put("jobId", id);
        }

        @Override
        public String toString() {
            return project + ":" + location + "." + id;
        }
    }

    /**
     * What a job that succeeded has to show.
     *
     * @param statistics those of its kind: the {@code load} or the {@code query} object
     * @param results the table that holds a query's rows, or null
     */
    public record Outcome(ObjectNode statistics, TableName results, boolean rowLevelSecurity) {
        Outcome(ObjectNode statistics, TableName results) {
            this(statistics, results, false);
        }
    }

    private record End(Instant time, Outcome outcome, ApiError error) {}

    Job(Reference reference, ObjectNode configuration, Instant created) {
        this.reference = reference;
        this.configuration = configuration;
        this.created = created;
    }

    public Reference reference() {
        return reference;
    }

    /** Empty while the job runs. Throws the error of one that failed. */
    public Optional<Outcome> outcome() {
        End seen = end;
        if (seen != null && seen.error() != null) {
            throw ApiError.ofJob(seen.error().reason(), seen.error().getMessage());
        }
        return Optional.ofNullable(seen).map(End::outcome);
    }

    /** Whether the job has ended within this time. */
    public boolean await(Duration longest) {
        return Uninterruptibles.awaitUninterruptibly(done, longest);
    }

    public void cancel() {
        cancelled.countDown();
    }

    /** Lets this much time pass, and throws as soon as the job is cancelled. */
    void proceedAfter(Duration pause) {
        if (Uninterruptibles.awaitUninterruptibly(cancelled, pause)) {
            throw new ApiError(400, "stopped", "Job execution was cancelled: User requested cancellation");
        }
    }

    void finish(Instant time, Outcome outcome, ApiError error) {
        end = new End(time, outcome, error);
        done.countDown();
    }

    public ObjectNode resource() {
        return resource(end);
    }

    /** The job as {@code jobs.insert} shows it: never done, however quick it was, so that a client has to ask again. */
    public ObjectNode accepted() {
        return resource(null);
    }

    private ObjectNode resource(End seen) {
        ObjectNode job = Json.object().put("kind", "bigquery#job").put("id", reference.toString());
        job.set("jobReference", reference.json());
        job.set("configuration", configuration.deepCopy());
        ObjectNode status = job.putObject("status").put("state", seen == null ? "RUNNING" : "DONE");
        ObjectNode statistics =
                job.putObject("statistics").put("creationTime", millis(created)).put("startTime", millis(created));
        if (seen == null) {
            return job;
        }
        statistics.put("endTime", millis(seen.time()));
        if (seen.error() != null) {
            status.set("errorResult", seen.error().detail());
            status.putArray("errors").add(seen.error().detail());
            return job;
        }
        statistics.set(
                configuration.has("load") ? "load" : "query", seen.outcome().statistics());
        if (seen.outcome().statistics().has("totalBytesProcessed")) {
            statistics.set("totalBytesProcessed", seen.outcome().statistics().get("totalBytesProcessed"));
        }
        if (seen.outcome().rowLevelSecurity()) {
            statistics.putObject("rowLevelSecurityStatistics").put("rowLevelSecurityApplied", true);
        }
        if (seen.outcome().results() != null) {
            job.withObject("/configuration/query")
                    .set("destinationTable", seen.outcome().results().reference());
        }
        return job;
    }

    LoggedJob logged() {
        End seen = end;
        JsonNode load = configuration.path("load");
        TableName table = load.isObject() ? TableName.read(load.path("destinationTable")) : null;
        ApiError error = seen == null ? null : seen.error();
        return new LoggedJob(
                reference.id(),
                reference.project(),
                reference.location(),
                table == null ? LoggedJob.Type.QUERY : LoggedJob.Type.LOAD,
                configuration.at("/query/query").textValue(),
                Json.texts(load.path("sourceUris")),
                table == null ? null : table.project() + "." + table.dataset() + "." + table.table(),
                seen == null || error != null
                        ? 0
                        : seen.outcome().statistics().path("outputRows").asLong(),
                created,
                seen == null ? null : seen.time(),
                error == null ? null : error.reason(),
                error == null ? null : error.getMessage(),
                configuration
                        .path("labels")
                        .propertyStream()
                        .collect(toMap(
                                Map.Entry::getKey, label -> label.getValue().asText())));
    }

    private static String millis(Instant time) {
        return Long.toString(time.toEpochMilli());
    }
}
