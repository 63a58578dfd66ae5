package dev.tidemark.spark;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.PastRun;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.exportfile.ExportReader;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.ExportSet;
import dev.tidemark.internal.settings.Job;
import dev.tidemark.internal.support.Backoff;
import dev.tidemark.internal.wiring.JobEngine;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.notices.Notices;
import dev.tidemark.workbench.operations.Operations;
import dev.tidemark.workbench.status.LogCopies;
import dev.tidemark.workbench.status.Logbooks;
import dev.tidemark.workbench.status.Monitor;
import dev.tidemark.workbench.status.Subject;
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
        Secrets secrets = SparkTask.secrets();
        Monitor monitor = new Monitor(new Logbooks(LogCopies.NONE, secrets, backoff), new Notices(secrets, backoff));
        RunSummary summary;
        try {
            summary = run(ExportRef.of(Parcel.hereOrIn(Path.of(SparkFiles.getRootDirectory()), file)), monitor, log);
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
        return summary;
    }

    private RunSummary run(ExportRef ref, Monitor monitor, Log log) {
        ExportReader reader = new ExportReader(home, System.getenv());
        Job job;
        try {
            job = reader.readJob(ref.file());
        } catch (TidemarkException e) {
            Subject salvaged = Subject.salvaged(ref, e, reader, System.getenv());
            monitor.failed(withoutEmbedded(salvaged), PastRun.Kind.RUN, e, log);
            throw e;
        }
        Subject subject = withoutEmbedded(Subject.of(ref, job));
        SparkExecutor executor;
        try {
            executor = executor(job, log);
        } catch (TidemarkException e) {
            monitor.failed(subject, PastRun.Kind.RUN, e, log);
            throw e;
        }
        JobEngine engine = JobEngine.of(job, home, SparkTask.secrets(), backoff);
        return monitor.watch(
                subject, PastRun.Kind.RUN, log, (work, events) -> work.run(engine, options, events, executor));
    }

    /** This jar has no DuckDB. */
    private static Subject withoutEmbedded(Subject subject) {
        return subject.destination() != null && subject.destination().isEmbedded()
                ? new Subject(subject.ref(), subject.settings(), null, null, subject.mistake())
                : subject;
    }

    private SparkExecutor executor(Job job, Log log) {
        Warning.messages(job.warnings()).forEach(log::warn);
        if (job instanceof ExportSet) {
            throw CommonCode.INVALID_SETTING.needsFix(
                    job.name() + " has many members, and a Spark job fills one table.",
                    "Load a large collection with a file of its own. Its member then takes the table over.");
        } else if (job instanceof Export export && export.destination().isEmbedded()) {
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
        return new SparkExecutor(spark, job.name(), new SparkTask(parcel, backoff, debug));
    }
}
