package dev.tidemark.workbench.schedules;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.internal.exportfile.ExportReader;
import dev.tidemark.internal.exportfile.ScheduleReader;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.home.HomeLock;
import dev.tidemark.internal.service.ScheduleLedger;
import dev.tidemark.internal.service.Scheduler;
import dev.tidemark.internal.service.Service;
import dev.tidemark.internal.service.ServiceCode;
import dev.tidemark.internal.service.Task;
import dev.tidemark.internal.service.Variables;
import dev.tidemark.internal.settings.Cadence;
import dev.tidemark.internal.support.Backoff;
import dev.tidemark.internal.support.Retries;
import dev.tidemark.internal.support.Words;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.Exports;
import dev.tidemark.workbench.history.History;
import dev.tidemark.workbench.history.RunRecord;
import dev.tidemark.workbench.operations.Operations;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the schedules of the home's exports, and has the system do so while no window is open. */
public final class Schedules {
    /** Called from several threads. */
    public interface Listener {
        /** No other scheduler is at work for this home. */
        void began();

        Watcher started(ExportRef ref, RunRecord.Kind kind);

        /** A schedule is new to this scheduler, or has changed. */
        void found(ExportRef ref);

        /** The export is due, and another process is at work on it. */
        void waiting(ExportRef ref, RunRecord other);

        /** Said once, however long it lasts. */
        void report(TidemarkException failure);
    }

    /** Hears one run or repair, and then one of the two endings. */
    public interface Watcher extends Consumer<RunEvent> {
        /** A run, or a repair that failed. */
        void ended(RunSummary summary);

        void ended(VerifySummary repair);
    }

    private final Home home;
    private final Map<String, String> environment;
    private final ExportReader reader;
    private final Operations operations;
    private final History history;
    private final Service service;
    private final Clock clock = Clock.systemUTC();

    public Schedules(
            Home home,
            Map<String, String> environment,
            ExportReader reader,
            Operations operations,
            History history,
            Backoff backoff) {
        this.home = home;
        this.environment = environment;
        this.reader = reader;
        this.operations = operations;
        this.history = history;
        this.service = new Service(home, environment, System.getProperty("os.name"), backoff);
    }

    /**
     * Touches no file.
     *
     * @param zone empty for this machine's
     */
    public static List<ZonedDateTime> nextTimes(String when, String zone, Instant now, int count) {
        try {
            Cadence cadence = ScheduleReader.cadence(when);
            ZoneId place = zone.isBlank() ? ZoneId.systemDefault() : ScheduleReader.zone(zone);
            return Stream.iterate(cadence.next(now, place), time -> cadence.next(time, place))
                    .limit(count)
                    .map(time -> time.atZone(place))
                    .toList();
        } catch (IllegalArgumentException e) {
            throw CommonCode.INVALID_SETTING.needsFix(Words.sentence(e.getMessage()), "", e);
        }
    }

    /** The home's exports that have a schedule, by name. */
    public List<ScheduleStatus> list() {
        return Exports.files(home.exports()).stream()
                .flatMap(file -> status(ExportRef.of(file), null).stream())
                .toList();
    }

    /**
     * Empty if the file has no schedule that can be read. Contacts no service.
     *
     * @param lastRunElsewhere what the destination tells of a run that another machine made
     */
    public Optional<ScheduleStatus> status(ExportRef ref, @Nullable Instant lastRunElsewhere) {
        List<Task> tasks;
        try {
            tasks = Task.read(ref.file(), environment);
        } catch (TidemarkException e) {
            return Optional.empty();
        }
        return tasks.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        new StatusReader(ledger(), history, clock.instant()).status(ref, tasks, lastRunElsewhere));
    }

    /** Does what is due now, and returns when that has ended. */
    public void once(Listener listener) {
        keep(listener, Scheduler::once);
    }

    /** Does what falls due, until the thread is interrupted. */
    public void serve(Listener listener) {
        keep(listener, scheduler -> scheduler.serve(() -> true));
    }

    /**
     * As {@link #serve}, but it waits its turn after another scheduler, and also ends when the service's file is removed
     * or replaced: Task Scheduler stops only the shell that it started.
     */
    public void serveAsInstalled(Path serviceFile, Listener listener) {
        long written = serviceFile.toFile().lastModified();
        BooleanSupplier wanted = () -> written != 0 && serviceFile.toFile().lastModified() == written;
        while (wanted.getAsBoolean() && running()) {
            Retries.pause(Duration.ofSeconds(1));
        }
        keep(listener, scheduler -> scheduler.serve(wanted));
    }

    /** Whether a scheduler is at work for this home, be it installed or started by hand. */
    public boolean running() {
        return HomeLock.isTaken(lock());
    }

    public boolean installed() {
        return service.isInstalled();
    }

    /**
     * Registers the scheduler with the system and starts it, in place of an earlier one.
     *
     * @return what the user should know
     */
    public List<String> install() {
        String launcher = System.getProperty("tidemark.launcher", "");
        if (launcher.isEmpty()) {
            throw ServiceCode.NOT_INSTALLABLE.needsFix(
                    "Tidemark was started without its launcher, so it cannot tell the system how to start it.",
                    "Start it as ./tidemark in a checkout, or as the installed app.");
        }
        List<String> notes = new ArrayList<>(
                service.install(Path.of(launcher).toAbsolutePath().normalize()));
        List<Path> files = list().stream().map(status -> status.ref().file()).toList();
        if (files.isEmpty()) {
            notes.add("No export in " + home.exports() + " has a schedule yet. It will notice when one does.");
        }
        List<String> missing = Variables.withheld(
                Stream.concat(files.stream(), Stream.of(home.connections())).toList(), environment);
        if (!missing.isEmpty()) {
            notes.add("It is not given " + String.join(", ", missing) + ", since a variable may hold a secret."
                    + " Write the value, ${file:PATH} or ${keychain:NAME} instead, or set it for your whole login.");
        }
        return notes;
    }

    /** @return false if it was not installed */
    public boolean uninstall() {
        return service.uninstall();
    }

    /** The name of this system's service manager. */
    public String manager() {
        return service.manager();
    }

    /** What {@link #install} writes. */
    public Path serviceFile() {
        return service.file();
    }

    /** Where the installed scheduler says what it does. */
    public Path log() {
        return service.log();
    }

    @SuppressWarnings("try") // The lock is only held.
    private void keep(Listener listener, Consumer<Scheduler> use) {
        ScheduledWork work = new ScheduledWork(home, environment, reader, operations, history, listener);
        try (HomeLock held = HomeLock.take(lock()).orElseThrow(this::taken);
                Scheduler scheduler = new Scheduler(ledger(), work, clock)) {
            listener.began();
            use.accept(scheduler);
        }
    }

    private TidemarkException taken() {
        return ServiceCode.SCHEDULER_RUNNING.failure(
                TidemarkException.Kind.SUPERSEDED,
                "Another scheduler is at work for " + home.folder() + ".",
                "It runs whatever is due, so there is no need for a second.",
                null);
    }

    private ScheduleLedger ledger() {
        return new ScheduleLedger(home.folder().resolve("schedule.json"));
    }

    private Path lock() {
        return home.locks().resolve("schedule.lock");
    }
}
