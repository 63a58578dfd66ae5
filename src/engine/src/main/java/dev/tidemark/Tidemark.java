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
import dev.tidemark.api.Warning;
import dev.tidemark.internal.exportfile.ExportReader;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.secret.SystemKeyring;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.ExportSet;
import dev.tidemark.internal.settings.Job;
import dev.tidemark.internal.status.HealthRule;
import dev.tidemark.internal.support.Backoff;
import dev.tidemark.internal.wiring.DestinationLog;
import dev.tidemark.internal.wiring.Engine;
import dev.tidemark.internal.wiring.JobEngine;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.members.Lineup;
import dev.tidemark.workbench.members.Members;
import dev.tidemark.workbench.members.Memberships;
import dev.tidemark.workbench.operations.Operations;
import dev.tidemark.workbench.secrets.Keychain;
import dev.tidemark.workbench.secrets.SecretUsers;
import dev.tidemark.workbench.secrets.Vault;
import dev.tidemark.workbench.status.LoggedWork;
import dev.tidemark.workbench.status.Statuses;
import dev.tidemark.workbench.status.Subject;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One export or unload, for use from a program.
 *
 * <pre>{@code
 * RunSummary summary = Tidemark.open(Path.of("orders.yaml")).run();
 * }</pre>
 *
 * <p>A file of many collections is run through its {@link #members}.
 *
 * <p>It holds no connection between calls, so there is nothing to close. Interrupting the calling thread stops any call
 * within seconds. A run or a follower reports its failure in its summary; the other calls throw {@link TidemarkException}.
 */
public final class Tidemark {
    private final ExportRef ref;

    /** What the file said when it was opened. */
    private final Job whole;

    private final Home home;
    private final Secrets secrets;
    private final Members members;
    private final Supplier<Subject> file;
    private final Backoff backoff;

    private Tidemark(
            ExportRef ref,
            Job whole,
            Home home,
            Secrets secrets,
            Members members,
            Supplier<Subject> file,
            Backoff backoff) {
        this.ref = ref;
        this.whole = whole;
        this.home = home;
        this.secrets = secrets;
        this.members = members;
        this.file = file;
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
        ExportReader reader = new ExportReader(home, environment);
        Vault vault = new Vault(environment, Keychain.system(), new SecretUsers(home));
        return new Tidemark(
                ExportRef.of(exportFile),
                reader.readJob(exportFile),
                home,
                new Secrets(environment, new SystemKeyring()::read),
                new Members(new Memberships(home, reader), Members.Observer.NONE, vault, backoff, Clock.systemUTC()),
                () -> Subject.salvaged(ExportRef.of(exportFile), null, reader, environment),
                backoff);
    }

    /** As summaries have it: {@code orders}, or {@code shop.orders} for a member. */
    public String name() {
        return ref.name();
    }

    /**
     * Begins a pass over a file of many: finds its collections, and notes them in the destination. Anything else is its
     * own only member, so a loop over the result suits every file.
     *
     * @param listener hears of collections that are new, held or gone
     * @return those to run. They may be used side by side
     */
    public List<Tidemark> members(Consumer<Warning> listener) {
        if (!(whole instanceof ExportSet) || ref.member() != null) {
            return List.of(this);
        }
        Lineup lineup = members.refresh(ref);
        lineup.messages().forEach(listener);
        return lineup.refs().stream().map(this::at).toList();
    }

    /** One member of a file of many, by its name or its path. No service is contacted yet. */
    public Tidemark member(String name) {
        return at(new ExportRef(ref.file(), name));
    }

    /**
     * Consents to this member if it is held, or to all that a pass over this file has reported as held.
     *
     * @return those that were held
     */
    public List<Tidemark> admit() {
        return members.admit(ref).refs().stream().map(this::at).toList();
    }

    /** Finds what would fail in a run. Writes nothing. */
    public CheckReport check() {
        return JobEngine.of(forReading(), home, secrets, backoff).check();
    }

    public Preview preview() {
        return preview(RunOptions.DEFAULT);
    }

    /** What a run with these options would do now. Writes nothing. */
    public Preview preview(RunOptions options) {
        return JobEngine.of(forReading(), home, secrets, backoff).preview(options);
    }

    public RunSummary run() {
        return run(RunOptions.DEFAULT, event -> {});
    }

    /** Runs the export, or resumes a run that was interrupted. */
    public RunSummary run(RunOptions options, Consumer<RunEvent> listener) {
        return summarised(listener, job -> {
            JobEngine engine = JobEngine.of(job, home, secrets, backoff);
            return job instanceof Export
                    ? logged(job).run(engine, options, listener, null)
                    : engine.run(options, listener);
        });
    }

    /**
     * Catches up with a run, and then publishes Firestore's changes as they happen. It returns when the calling thread is
     * interrupted or on a failure that trying again cannot fix; the summary says which.
     */
    public RunSummary follow(Consumer<RunEvent> listener) {
        return summarised(listener, job -> logged(job).follow(engine(job), listener));
    }

    public VerifySummary verify() {
        return verify(event -> {});
    }

    /** Compares source and table key by key. The listener hears the cost in {@link RunEvent.Planned}, before the scan. */
    public VerifySummary verify(Consumer<RunEvent> listener) {
        Job job = forReading();
        return logged(job).verify(engine(job), listener);
    }

    /**
     * Compares as {@link #verify} does, and publishes the keys that differ.
     *
     * @param allowDeletes go ahead even if more than half of the table's keys are gone from the source
     */
    public VerifySummary repair(boolean allowDeletes, Consumer<RunEvent> listener) {
        Job job = forWriting();
        return logged(job).repair(engine(job), allowDeletes, listener);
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
        Job job = forReading();
        TableStatus own = status(log(job), new HealthRule(job.name(), job.unattended(), maxAge));
        Destination ofFile = ref.member() == null ? null : file.get().destination();
        return ofFile == null
                ? own
                : Statuses.under(
                        status(
                                new DestinationLog(ofFile, secrets, backoff),
                                new HealthRule(whole.name(), whole.unattended(), null)),
                        own);
    }

    private static TableStatus status(DestinationLog log, HealthRule rule) {
        return rule.apply(log.inspect(rule), Instant.now());
    }

    private LoggedWork logged(Job job) {
        return new LoggedWork(log(job));
    }

    private DestinationLog log(Job job) {
        return new DestinationLog(job.asExport().destination(), secrets, backoff);
    }

    private Engine export() {
        return engine(forReading());
    }

    private Engine engine(Job job) {
        return new Engine(job.asExport(), home, secrets, backoff);
    }

    private Tidemark at(ExportRef other) {
        return new Tidemark(other, whole, home, secrets, members, file, backoff);
    }

    private Job forReading() {
        return ref.member() == null ? whole : members.forReading(ref);
    }

    private Job forWriting() {
        return ref.member() == null ? whole : members.forWriting(ref);
    }

    /** A member can fail before it has an engine, which is told like any other failure of its run. */
    private RunSummary summarised(Consumer<RunEvent> listener, Function<Job, RunSummary> work) {
        Job job;
        try {
            job = whole instanceof ExportSet ? forWriting().asExport() : whole;
        } catch (TidemarkException e) {
            RunSummary failed = Operations.failed(name(), e);
            listener.accept(new RunEvent.Finished(failed));
            return failed;
        }
        return work.apply(job);
    }
}
