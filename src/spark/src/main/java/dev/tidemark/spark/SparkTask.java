package dev.tidemark.spark;

import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Job;
import dev.tidemark.internal.support.Backoff;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.wiring.JobEngine;
import dev.tidemark.workbench.text.Faults;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.function.Function;
import org.jspecify.annotations.Nullable;

/** What an executor does with one order. It answers in JSON, which passes whichever serializer Spark is set to. */
record SparkTask(Parcel parcel, Backoff backoff, boolean debug) implements Function<String, String> {
    /** @param refusal in place of the report, a failure that another attempt would only repeat */
    record Answer(@Nullable String report, RunSummary.@Nullable Failure refusal) {}

    /** A cluster has no keychain. */
    static Secrets secrets() {
        return new Secrets(System.getenv(), entry -> Optional.empty());
    }

    @Override
    public String call(String order) {
        try {
            Path workingFolder = Path.of("").toAbsolutePath();
            Job job = parcel.open(workingFolder);
            String report = JobEngine.of(job, new Home(workingFolder), secrets(), backoff)
                    .execute(order, new Log(job.name(), System.err));
            return Json.write(new Answer(report, null));
        } catch (RuntimeException e) {
            if (debug) {
                Log.trace(e);
            }
            // Spark logs what a task throws, so the cause is left out: it could quote a secret or a masked value.
            TidemarkException known = Faults.unexpected(e);
            TidemarkException failure = new TidemarkException(
                    known.kind(),
                    known.code(),
                    "On executor " + SparkEnv.get().executorId() + ": " + known.problem(),
                    known.remedy(),
                    known.remedies(),
                    null);
            if (failure.kind() != TidemarkException.Kind.NEEDS_FIX) {
                throw failure;
            }
            return Json.write(new Answer(null, RunSummary.Failure.of(failure)));
        }
    }
}
