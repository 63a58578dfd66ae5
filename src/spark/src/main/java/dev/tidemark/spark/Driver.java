package dev.tidemark.spark;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.exportfile.ExportReader;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.Job;
import dev.tidemark.internal.support.Backoff;
import dev.tidemark.internal.wiring.JobEngine;
import dev.tidemark.workbench.history.RunRecord;
import dev.tidemark.workbench.operations.Operations;
import dev.tidemark.workbench.schedules.Webhook;
import dev.tidemark.workbench.text.Faults;
import dev.tidemark.workbench.text.Flags;
import java.nio.file.Path;
import java.util.Locale;
import org.apache.spark.SparkFiles;
import org.apache.spark.api.java.JavaSparkContext;

/** Runs exports with the engine's own code, and has Spark's executors do the reading. */
record Driver(JavaSparkContext spark, Home home, RunOptions options, Backoff backoff, boolean debug) {
    /** Failures come back in the summary. */
    RunSummary run(Path file) {
        String name = ExportReader.nameOf(file);
        Log log = new Log(name, System.err);
        Job job = null;
        RunSummary summary;
        try {
            job = new ExportReader(home, System.getenv())
                    .readJob(Parcel.hereOrIn(Path.of(SparkFiles.getRootDirectory()), file));
            summary = run(job, log);
        } catch (RuntimeException | OutOfMemoryError e) {
            if (debug) {
                Log.trace(e);
            }
            summary = Operations.failed(name, Faults.unexpected(e));
        }
        summary.warningDetails().stream().map(Flags::message).forEach(log::warn);
        RunSummary.Failure failure = summary.failure();
        log.line(summary.status().name().toLowerCase(Locale.ROOT)
                + (failure == null ? "" : ": " + failure.problem() + " " + Flags.remedy(failure)));
        if (job != null) {
            new Webhook(SparkTask.secrets(), backoff)
                    .report(job.unattended().webhook(), RunRecord.Kind.RUN, summary, log);
        }
        return summary;
    }

    private RunSummary run(Job job, Log log) {
        Warning.messages(job.warnings()).forEach(log::warn);
        if (job instanceof Export export && export.destination().isEmbedded()) {
            throw CommonCode.INVALID_SETTING.needsFix(
                    "A DuckDB destination is a file on one machine, which a cluster cannot fill.",
                    "Set destination.type to bigquery, or use: tidemark run");
        }
        Parcel parcel = Parcel.of(job);
        parcel.variables().stream()
                .map(variable -> "spark.executorEnv." + variable)
                .filter(spark.getConf()::contains)
                .forEach(setting -> log.warn(setting + " puts a secret among Spark's settings, which its web pages"
                        + " and event log may show. Use ${file:PATH}, or set the variable on the machines."));
        return JobEngine.of(job, home, SparkTask.secrets(), backoff)
                .run(options, log, new SparkExecutor(spark, job.name(), new SparkTask(parcel, backoff, debug)));
    }
}
