package dev.tidemark;

import dev.tidemark.api.Artifact;
import dev.tidemark.api.CheckReport;
import dev.tidemark.api.Erasure;
import dev.tidemark.api.Migration;
import dev.tidemark.api.Preview;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TableStatus;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.internal.exportfile.ExportReader;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.secret.SystemKeyring;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.Job;
import dev.tidemark.internal.status.HealthRule;
import dev.tidemark.internal.support.Backoff;
import dev.tidemark.internal.wiring.DestinationLog;
import dev.tidemark.internal.wiring.Engine;
import dev.tidemark.internal.wiring.JobEngine;
import dev.tidemark.workbench.status.LoggedWork;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One export or unload, for use from a program.
 *
 * <pre>{@code
 * RunSummary summary = Tidemark.open(Path.of("orders.yaml")).run();
 * }</pre>
 *
 * <p>It holds no connection between calls, so there is nothing to close. Interrupting the calling thread stops any call
 * within seconds. A run or a follower reports its failure in its summary; the other calls throw {@link TidemarkException}.
 */
public final class Tidemark {
    private final Job job;
    private final Home home;
    private final Secrets secrets;
    private final Backoff backoff;

    private Tidemark(Job job, Home home, Secrets secrets, Backoff backoff) {
        this.job = job;
        this.home = home;
        this.secrets = secrets;
        this.backoff = backoff;
    }

    /** Reads the export file. No service is contacted yet. */
    public static Tidemark open(Path exportFile) {
        return open(exportFile, System.getenv());
    }

    /** @param environment takes the place of the process's variables: {@code TIDEMARK_HOME}, and those of secrets */
    public static Tidemark open(Path exportFile, Map<String, String> environment) {
        return open(exportFile, environment, Backoff.STANDARD);
    }

    static Tidemark open(Path exportFile, Map<String, String> environment, Backoff backoff) {
        Home home = Home.find(environment);
        Job job = new ExportReader(home, environment).readJob(exportFile);
        return new Tidemark(job, home, new Secrets(environment, new SystemKeyring()::read), backoff);
    }

    /** Finds what would fail in a run. Writes nothing. */
    public CheckReport check() {
        return JobEngine.of(job, home, secrets, backoff).check();
    }

    public Preview preview() {
        return preview(RunOptions.DEFAULT);
    }

    /** What a run with these options would do now. Writes nothing. */
    public Preview preview(RunOptions options) {
        return JobEngine.of(job, home, secrets, backoff).preview(options);
    }

    public RunSummary run() {
        return run(RunOptions.DEFAULT, event -> {});
    }

    /** Runs the export, or resumes a run that was interrupted. */
    public RunSummary run(RunOptions options, Consumer<RunEvent> listener) {
        JobEngine engine = JobEngine.of(job, home, secrets, backoff);
        return job instanceof Export ? logged().run(engine, options, listener, null) : engine.run(options, listener);
    }

    /**
     * Catches up with a run, and then publishes Firestore's changes as they happen. It returns when the calling thread is
     * interrupted or on a failure that trying again cannot fix; the summary says which.
     */
    public RunSummary follow(Consumer<RunEvent> listener) {
        return logged().follow(export(), listener);
    }

    public VerifySummary verify() {
        return verify(event -> {});
    }

    /** Compares source and table key by key. The listener hears the cost in {@link RunEvent.Planned}, before the scan. */
    public VerifySummary verify(Consumer<RunEvent> listener) {
        return logged().verify(export(), listener);
    }

    /**
     * Compares as {@link #verify} does, and publishes the keys that differ.
     *
     * @param allowDeletes go ahead even if more than half of the table's keys are gone from the source
     */
    public VerifySummary repair(boolean allowDeletes, Consumer<RunEvent> listener) {
        return logged().repair(export(), allowDeletes, listener);
    }

    /** How the table stands, whichever machine has run it. It is stale once it has missed its schedule. Bills nothing. */
    public TableStatus status() {
        return statusBy(null);
    }

    /** @param maxAge the table is stale if its last check is older, whatever its schedule */
    public TableStatus status(Duration maxAge) {
        return statusBy(maxAge);
    }

    /** The steps that would bring the table and its backups in line with the {@code fields} settings. Writes nothing. */
    public Migration previewMigration() {
        return export().previewMigration();
    }

    /**
     * Takes those steps, and keeps every row. After an interruption, a new preview and another call finish the work.
     *
     * @param confirmed the preview. If the migration has come to remove other values than that names, it is refused
     */
    public Migration migrate(Migration confirmed, Consumer<RunEvent> listener) {
        return export().migrate(confirmed, listener);
    }

    /**
     * What {@link #erase} would remove. Writes nothing.
     *
     * @param keys as the column {@code _key} has them, or as the source spells them where they are hashed
     */
    public Erasure previewErasure(List<String> keys) {
        return export().previewErasure(keys);
    }

    /** Removes every stored value of these documents for good. Refuses a key that the source still has. */
    public Erasure erase(List<String> keys) {
        return export().erase(keys);
    }

    /** What exists for this export in its destination and its staging. Writes nothing. */
    public List<Artifact> artifacts() {
        return export().artifacts();
    }

    /**
     * Removes these {@link #artifacts} for good, but none that Tidemark did not create.
     *
     * @return those that it removed
     */
    public List<Artifact> remove(List<Artifact> chosen) {
        return export().remove(chosen);
    }

    private TableStatus statusBy(@Nullable Duration maxAge) {
        HealthRule rule = new HealthRule(job.name(), job.unattended(), maxAge);
        return rule.apply(log().inspect(rule), Instant.now());
    }

    private LoggedWork logged() {
        return new LoggedWork(log());
    }

    private DestinationLog log() {
        return new DestinationLog(job.asExport().destination(), secrets, backoff);
    }

    private Engine export() {
        return new Engine(job.asExport(), home, secrets, backoff);
    }
}
