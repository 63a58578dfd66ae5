package dev.tidemark.workbench.schedules;

import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Streams;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.exportfile.ConnectionsReader;
import dev.tidemark.internal.exportfile.ScheduleReader;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.service.Agenda;
import dev.tidemark.internal.service.Service;
import dev.tidemark.internal.service.ServiceCode;
import dev.tidemark.internal.service.Variables;
import dev.tidemark.internal.settings.Cadence;
import dev.tidemark.internal.support.Retries;
import dev.tidemark.internal.support.Words;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.Exports;
import dev.tidemark.workbench.history.RunRecord;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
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

        /** Of a file's members, such as that one is new. */
        void warn(ExportRef file, Warning news);

        /** A webhook or a heartbeat was not reached. */
        void warn(Warning undelivered);

        /** Where {@code /healthz} and {@code /metrics} are answered. */
        void listening(URI address);
    }

    /** Hears one run, repair or follower, and then one of the two endings. */
    public interface Watcher extends Consumer<RunEvent> {
        /** A run, a follower, or a repair that failed. */
        void ended(RunSummary summary);

        void ended(VerifySummary repair);
    }

    private final Home home;
    private final Map<String, String> environment;
    private final Shift shift;
    private final Service service;

    public Schedules(Map<String, String> environment, Shift shift) {
        this.home = shift.home();
        this.environment = environment;
        this.shift = shift;
        this.service = new Service(home, environment, System.getProperty("os.name"), shift.backoff());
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

    /** The home's exports and members that have a schedule, by name. A file with no members yet stands for itself. */
    public List<ScheduleStatus> list() {
        StatusReader reader = statusReader();
        return Exports.files(home.exports()).stream()
                .map(file -> shift.duties().of(file).duties())
                .flatMap(duties -> duties.stream().skip(duties.size() > 1 ? 1 : 0))
                .map(duty -> reader.status(duty, null))
                .toList();
    }

    /**
     * Empty if the export has no schedule that can be read. Contacts no service.
     *
     * @param lastRunElsewhere what the destination tells of a run that another machine made
     */
    public Optional<ScheduleStatus> status(ExportRef ref, @Nullable Instant lastRunElsewhere) {
        return Optional.ofNullable(
                statuses(List.of(ref), export -> lastRunElsewhere).get(ref));
    }

    /** As {@link #status}, for hundreds at the cost of one. */
    public Map<ExportRef, ScheduleStatus> statuses(
            Collection<ExportRef> exports, Function<ExportRef, @Nullable Instant> lastRunElsewhere) {
        StatusReader reader = statusReader();
        Set<ExportRef> wanted = Set.copyOf(exports);
        return wanted.stream()
                .map(ExportRef::file)
                .distinct()
                .flatMap(file -> shift.duties().of(file).duties().stream())
                .filter(duty -> wanted.contains(duty.ref()))
                .collect(toMap(Duty::ref, duty -> reader.status(duty, lastRunElsewhere.apply(duty.ref()))));
    }

    /** Does what is due now, and returns when that has ended. */
    public void once(Listener listener) {
        shift.once(listener);
    }

    /** Does what falls due and keeps followed what is to be, until the thread is interrupted. */
    public void serve(ServiceOptions options, Listener listener) {
        shift.serve(options, () -> true, listener);
    }

    /**
     * As {@link #serve}, but it waits its turn after another scheduler, and also ends when the service's file is removed
     * or replaced: Task Scheduler stops only the shell that it started.
     */
    public void serveAsInstalled(Path serviceFile, ServiceOptions options, Listener listener) {
        long written = serviceFile.toFile().lastModified();
        BooleanSupplier wanted = () -> written != 0 && serviceFile.toFile().lastModified() == written;
        while (wanted.getAsBoolean() && running()) {
            Retries.pause(Duration.ofSeconds(1));
        }
        shift.serve(options, wanted, listener);
    }

    /**
     * Keeps these followed whatever their schedules, until the thread is interrupted or none is left. One that fails is
     * started again, alone, unless it cannot be followed or another follower has taken over.
     * A file of many stands for its members, those that it gains later included.
     */
    public void follow(List<ExportRef> exports, Listener listener) {
        shift.follow(exports, listener);
    }

    /** Whether a scheduler is at work for this home, be it installed or started by hand. */
    public boolean running() {
        return shift.isTaken();
    }

    public boolean installed() {
        return service.isInstalled();
    }

    /**
     * Registers the scheduler with the system and starts it, in place of an earlier one.
     *
     * @param arguments further ones for the command that starts it
     * @return what the user should know
     */
    public List<String> install(String... arguments) {
        String launcher = System.getProperty("tidemark.launcher", "");
        if (launcher.isEmpty()) {
            throw ServiceCode.NOT_INSTALLABLE.needsFix(
                    "Tidemark was started without its launcher, so it cannot tell the system how to start it.",
                    "Start it as ./tidemark in a checkout, or as the installed app.");
        }
        List<String> notes = new ArrayList<>(
                service.install(Path.of(launcher).toAbsolutePath().normalize(), arguments));
        List<Path> files =
                list().stream().map(status -> status.ref().file()).distinct().toList();
        if (files.isEmpty()) {
            notes.add("No export in " + home.exports() + " has a schedule yet. It will notice when one does.");
        }
        List<String> missing = Variables.withheld(
                Streams.concat(
                                files.stream(),
                                files.stream().flatMap(file -> ConnectionsReader.filesFor(file, home).stream()),
                                Stream.of(home.connections()))
                        .distinct()
                        .toList(),
                environment);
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

    private StatusReader statusReader() {
        return new StatusReader(new Agenda(shift.ledger()), shift.history(), Instant.now());
    }
}
