package dev.tidemark.spark;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.support.RemoteExecutor;
import dev.tidemark.internal.support.Words;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * Makes each order a Spark job of one task. The run then decides how many are under way and can load each batch as it
 * ends, while Spark decides where they run and tries them again.
 */
record SparkExecutor(JavaSparkContext spark, String export, SparkTask task) implements RemoteExecutor {
    @Override
    public String perform(String name, String order) {
        SparkTask.Answer answer = Json.read(await(name, order), SparkTask.Answer.class);
        RunSummary.Failure refusal = answer.refusal();
        if (refusal != null) {
            throw refusal.toException();
        }
        return requireNonNull(answer.report());
    }

    private String await(String name, String order) {
        try {
            spark.setJobGroup(export, export + ", " + name, /* interruptOnCancel= */ true);
            spark.setCallSite(export + ", " + name);
            Future<List<String>> job =
                    spark.parallelize(List.of(order), 1).map(task).collectAsync();
            try {
                return job.get().get(0);
            } catch (InterruptedException e) {
                job.cancel(true);
                Thread.currentThread().interrupt();
                throw TidemarkException.stopped();
            }
        } catch (ExecutionException | IllegalStateException e) {
            throw failure(name, e);
        }
    }

    /** A task that was stopped was stopped with its executor, not by the user. */
    static TidemarkException failure(String name, Exception thrown) {
        Throwable cause = Throwables.getRootCause(thrown);
        if (cause instanceof TidemarkException known && known.kind() != TidemarkException.Kind.STOPPED) {
            return known;
        }
        return CommonCode.SERVICE_ERROR.unavailable(
                "Spark gave up on " + name + ": "
                        + Words.sentence(cause.toString().lines().findFirst().orElse("")),
                "See the executors' logs, and run the export again.",
                thrown);
    }
}
