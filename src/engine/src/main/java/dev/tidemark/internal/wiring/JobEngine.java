package dev.tidemark.internal.wiring;

import dev.tidemark.api.CheckReport;
import dev.tidemark.api.Preview;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Job;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.support.Backoff;
import dev.tidemark.internal.support.RemoteExecutor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What exports and unloads have in common. Interrupting the calling thread stops any of it within seconds. */
public interface JobEngine {
    static JobEngine of(Job job, Home home, Secrets secrets, Backoff backoff) {
        return job instanceof Unload unload
                ? new UnloadEngine(unload, home, secrets, backoff)
                : new Engine(job.asExport(), home, secrets, backoff);
    }

    /** Reports instead of throwing, unless it is stopped. */
    CheckReport check();

    Preview preview(RunOptions options);

    /** Failures come back in the summary. */
    default RunSummary run(RunOptions options, Consumer<RunEvent> listener) {
        return run(options, listener, null);
    }

    /** @param executor has other engines {@linkplain #execute do} the batches or streams; null to do them here */
    RunSummary run(RunOptions options, Consumer<RunEvent> listener, @Nullable RemoteExecutor executor);

    /** Does one piece of another engine's run, and returns the report for that engine. */
    String execute(String order, Consumer<RunEvent> listener);
}
