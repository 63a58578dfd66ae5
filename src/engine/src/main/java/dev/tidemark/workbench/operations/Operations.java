package dev.tidemark.workbench.operations;

import dev.tidemark.api.Artifact;
import dev.tidemark.api.CheckReport;
import dev.tidemark.api.Erasure;
import dev.tidemark.api.Migration;
import dev.tidemark.api.Preview;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.ExportSet;
import dev.tidemark.internal.settings.Job;
import dev.tidemark.internal.spi.warehouse.Rows;
import dev.tidemark.internal.support.Backoff;
import dev.tidemark.internal.wiring.Engine;
import dev.tidemark.internal.wiring.JobEngine;
import dev.tidemark.workbench.data.TableData;
import dev.tidemark.workbench.data.UnloadData;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.Exports;
import dev.tidemark.workbench.history.History;
import dev.tidemark.workbench.history.ProgressTracker;
import dev.tidemark.workbench.history.RunRecord;
import dev.tidemark.workbench.members.Members;
import dev.tidemark.workbench.secrets.Vault;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** What can be done with an export file. To stop any of it, interrupt the calling thread. */
public final class Operations {
    private final Home home;
    private final Exports exports;
    private final Members members;
    private final Vault vault;
    private final RecordedWork recorded;
    private final History history;
    private final Backoff backoff;

    public Operations(
            Home home,
            Exports exports,
            Members members,
            Vault vault,
            RecordedWork recorded,
            History history,
            Backoff backoff) {
        this.backoff = backoff;
        this.home = home;
        this.exports = exports;
        this.members = members;
        this.vault = vault;
        this.recorded = recorded;
        this.history = history;
    }

    /** The summary of a run that failed before the engine could make one. */
    public static RunSummary failed(String export, TidemarkException failure) {
        RunSummary.Status status =
                switch (failure.kind()) {
                    case STOPPED -> RunSummary.Status.STOPPED;
                    case SUPERSEDED -> RunSummary.Status.SUPERSEDED;
                    default -> RunSummary.Status.FAILED;
                };
        return new RunSummary(
                export, "", status, false, 0, 0, 0, 0, null, Duration.ZERO, List.of(), RunSummary.Failure.of(failure));
    }

    public CheckReport check(ExportRef ref) {
        CheckReport report = withAny(forReading(ref), JobEngine::check);
        report.findings().forEach(finding -> vault.forgetAnswersAfter(finding.code()));
        return report;
    }

    public Preview preview(ExportRef ref, RunOptions options) {
        return withAny(forReading(ref), engine -> engine.preview(options));
    }

    /** As if the file held this text. */
    public Preview preview(ExportRef ref, String text, RunOptions options) {
        return withAny(
                ref.member() == null ? exports.job(ref, text) : members.forReading(ref, text),
                engine -> engine.preview(options));
    }

    /**
     * Runs the export and records that in the history. Failures come back in the summary, and the listener always hears
     * {@link RunEvent.Finished}.
     *
     * @param listener usually a {@link ProgressTracker}
     */
    public RunSummary run(ExportRef ref, RunOptions options, Consumer<RunEvent> listener) {
        return record(
                ref,
                RunRecord.Kind.RUN,
                options,
                listener,
                (job, logged, events) -> withAny(job, engine -> logged.run(engine, options, events, null)));
    }

    /** As {@link #run}, but it goes on until the thread is interrupted or something has to be fixed. */
    public RunSummary follow(ExportRef ref, Consumer<RunEvent> listener) {
        return record(
                ref,
                RunRecord.Kind.FOLLOW,
                RunOptions.DEFAULT,
                listener,
                (job, logged, events) -> with(job.asExport(), engine -> logged.follow(engine, events)));
    }

    /** The listener hears the cost in {@link RunEvent.Planned}, before the documents are read. */
    public VerifySummary verify(ExportRef ref, Consumer<RunEvent> listener) {
        return recorded.compare(
                ref,
                () -> forReading(ref),
                RunRecord.Kind.VERIFY,
                RunOptions.DEFAULT,
                listener,
                (job, logged, events) -> with(job.asExport(), engine -> logged.verify(engine, events)));
    }

    public VerifySummary repair(ExportRef ref, boolean allowDeletes, Consumer<RunEvent> listener) {
        return recorded.compare(
                ref,
                () -> forWriting(ref),
                RunRecord.Kind.REPAIR,
                RunOptions.DEFAULT.withAllowDeletes(allowDeletes),
                listener,
                (job, logged, events) -> with(job.asExport(), engine -> logged.repair(engine, allowDeletes, events)));
    }

    /** The values that a run with these options would remove from backups for good, to be confirmed first. */
    public Optional<Warning> removals(ExportRef ref, RunOptions options) {
        return options.reload() && forReading(ref) instanceof Export export
                ? with(export, Engine::reloadRemovals)
                : Optional.empty();
    }

    public Migration previewMigration(ExportRef ref) {
        return with(forReading(ref).asExport(), Engine::previewMigration);
    }

    public Migration migrate(ExportRef ref, Migration confirmed, Consumer<RunEvent> listener) {
        return with(forReading(ref).asExport(), engine -> engine.migrate(confirmed, listener));
    }

    public Erasure previewErasure(ExportRef ref, List<String> keys) {
        return with(forReading(ref).asExport(), engine -> engine.previewErasure(keys));
    }

    public Erasure erase(ExportRef ref, List<String> keys) {
        return with(forReading(ref).asExport(), engine -> engine.erase(keys));
    }

    /** What exists for the export, with its runs in this machine's history. */
    public List<Artifact> artifacts(ExportRef ref) {
        return Stream.concat(with(forReading(ref).asExport(), Engine::artifacts).stream(), runsOf(ref).stream())
                .toList();
    }

    /** @return those of the chosen that it removed */
    public List<Artifact> remove(ExportRef ref, List<Artifact> chosen) {
        List<Artifact> removed = with(forReading(ref).asExport(), engine -> engine.remove(chosen));
        Optional<Artifact> runs = runsOf(ref).filter(found -> chosen.stream().anyMatch(found::isSameAs));
        runs.ifPresent(found -> history.forget(ref));
        return Stream.concat(removed.stream(), runs.stream()).toList();
    }

    /** For a file of many, names without a dataset are in that of its members. */
    public TableData tableData() {
        return new TableData(ref -> forReading(ref).asExport(), vault, backoff);
    }

    public UnloadData unloadData() {
        return new UnloadData(home, exports, vault, backoff);
    }

    public QueryResult query(ExportRef ref, String sql, int limit) {
        Job job = forReading(ref);
        return with(
                job instanceof ExportSet set ? set.template() : job.asExport(), engine -> query(engine, sql, limit));
    }

    /** The destination table's newest rows. */
    public QueryResult peek(ExportRef ref, int limit) {
        return with(forReading(ref).asExport(), engine -> query(engine, engine.peekSql(), limit));
    }

    /** The query behind {@link #peek}, as a start for the user's own. */
    public String peekSql(ExportRef ref) {
        return with(forReading(ref).asExport(), Engine::peekSql);
    }

    private Job forReading(ExportRef ref) {
        return ref.member() == null ? exports.job(ref) : members.forReading(ref);
    }

    private Job forWriting(ExportRef ref) {
        return ref.member() == null ? exports.job(ref) : members.forWriting(ref);
    }

    private Optional<Artifact> runsOf(ExportRef ref) {
        long runs = history.of(ref, History.KEPT_RUNS).size();
        return Optional.of(new Artifact(Artifact.Kind.RUNS, ref.name(), runs, true))
                .filter(found -> runs > 0);
    }

    private RunSummary record(
            ExportRef ref,
            RunRecord.Kind kind,
            RunOptions options,
            Consumer<RunEvent> listener,
            RecordedWork.Work<RunSummary> work) {
        RunSummary summary;
        try {
            summary = recorded.run(ref, () -> forWriting(ref), kind, options, listener, work);
        } catch (TidemarkException e) {
            summary = failed(ref.name(), e);
        }
        if (summary.failure() != null) {
            vault.forgetAnswersAfter(summary.failure().code());
        }
        listener.accept(new RunEvent.Finished(summary));
        return summary;
    }

    private static QueryResult query(Engine engine, String sql, int limit) {
        Rows rows = engine.query(sql, limit + 1);
        int count = rows.values().size();
        return new QueryResult(rows.columns(), rows.values().subList(0, Math.min(count, limit)), count > limit);
    }

    private <T> T with(Export export, Function<Engine, T> action) {
        return vault.forgettingRefused(() -> action.apply(new Engine(export, home, vault.secrets(), backoff)));
    }

    private <T> T withAny(Job job, Function<JobEngine, T> action) {
        return vault.forgettingRefused(() -> action.apply(JobEngine.of(job, home, vault.secrets(), backoff)));
    }
}
