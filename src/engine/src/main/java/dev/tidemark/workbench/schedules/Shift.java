package dev.tidemark.workbench.schedules;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import dev.tidemark.api.PastRun;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.home.HomeLock;
import dev.tidemark.internal.service.Followers;
import dev.tidemark.internal.service.ScheduleLedger;
import dev.tidemark.internal.service.Scheduler;
import dev.tidemark.internal.service.ServiceCode;
import dev.tidemark.internal.settings.Schedule;
import dev.tidemark.internal.support.Backoff;
import dev.tidemark.internal.support.Retries;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.history.History;
import dev.tidemark.workbench.members.Members;
import dev.tidemark.workbench.notices.Notices;
import dev.tidemark.workbench.notices.Pass;
import dev.tidemark.workbench.operations.Operations;
import dev.tidemark.workbench.status.Statuses;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One scheduler's time at work, with all that runs beside it. */
@SuppressWarnings("try") // Locks and passes are only held.
public record Shift(
        Home home,
        Duties duties,
        Operations operations,
        Members members,
        Statuses statuses,
        Notices notices,
        History history,
        Executor executor,
        Backoff backoff) {
    /** A look comes every ten seconds, and may wait for a destination that is down. */
    private static final Duration STUCK = Duration.ofMinutes(5);

    private static final Duration BETWEEN_REFRESHES = Duration.ofMinutes(15);
    private static final Duration AFTER_FAILED_REFRESH = Duration.ofMinutes(1);

    /** Followed exports are left to the resident scheduler, with their repairs. */
    void once(Schedules.Listener listener) {
        try (HomeLock held = lock()) {
            listener.began();
            schedule(schedule -> !schedule.follow(), errands(listener), all -> {}, Scheduler::once);
        }
    }

    void serve(ServiceOptions options, BooleanSupplier wanted, Schedules.Listener listener) {
        Metrics metrics = new Metrics(statuses::cached);
        Errands errands = new Errands(
                operations,
                members,
                statuses,
                backoff,
                listener,
                (ref, kind) -> metrics.counting(ref, kind, listener.started(ref, kind)));
        AtomicLong lastLook = new AtomicLong(System.nanoTime());
        StaleWatch staleness = new StaleWatch(
                statuses::cached, overdue -> statuses.readAndNotify(overdue, null, listener::warn), executor);
        InetSocketAddress listen = options.listen();
        try (HomeLock held = lock();
                Probes probes = listen == null
                        ? null
                        : new Probes(listen, metrics, () -> System.nanoTime() - lastLook.get() < STUCK.toNanos());
                Pass gathered = notices.pass(ref -> true, PastRun.Kind.FOLLOW, listener::warn);
                Followers<ExportRef> followers = new Followers<>(errands::follow, backoff)) {
            listener.began();
            if (probes != null) {
                listener.listening(probes.uri());
            }
            Consumer<List<Duty>> eachLook = all -> {
                lastLook.set(System.nanoTime());
                followers.keep(all.stream()
                        .filter(duty -> duty.follower() != null)
                        .collect(toImmutableMap(Duty::ref, duty -> requireNonNull(duty.follower()))));
                List<Duty> active = all.stream().filter(duty -> !duty.paused()).toList();
                notices.forgetAllBut(active.stream().map(Duty::ref).collect(toSet())::contains);
                List<ExportRef> tables = active.stream()
                        .filter(duty -> !duty.isOfMany())
                        .map(Duty::ref)
                        .toList();
                metrics.show(tables);
                staleness.look(tables, Instant.now());
            };
            schedule(
                    schedule -> schedule.follow() || !options.followersOnly(),
                    errands,
                    eachLook,
                    scheduler -> scheduler.serve(wanted));
        }
    }

    /** Until the thread is interrupted, or every export has been dropped. */
    void follow(List<ExportRef> exports, Schedules.Listener listener) {
        Errands errands = errands(listener);
        Set<ExportRef> dropped = ConcurrentHashMap.newKeySet();
        try (Pass gathered = notices.pass(ref -> true, PastRun.Kind.FOLLOW, listener::warn);
                Followers<ExportRef> followers =
                        new Followers<>(ref -> errands.followOrDrop(ref, dropped::add), backoff)) {
            List<ExportRef> wanted = List.of();
            Instant nextRefresh = Instant.MIN;
            while (wanted.isEmpty() || !dropped.containsAll(wanted)) {
                if (!Instant.now().isBefore(nextRefresh)) {
                    boolean succeeded = Set.of(Scheduler.Outcome.SUCCEEDED)
                            .containsAll(exports.stream().map(errands::refresh).toList());
                    nextRefresh =
                            Instant.now().plus(succeeded ? BETWEEN_REFRESHES : backoff.scaled(AFTER_FAILED_REFRESH));
                    wanted = exports.stream().flatMap(this::known).toList();
                    followers.keep(Maps.toMap(wanted, ref -> true));
                }
                Retries.pause(Duration.ofMillis(200));
            }
        }
    }

    ScheduleLedger ledger() {
        return new ScheduleLedger(home.folder().resolve("schedule.json"));
    }

    boolean isTaken() {
        return HomeLock.isTaken(lockFile());
    }

    /** A file that cannot be read has been reported by its refresh. */
    private Stream<ExportRef> known(ExportRef ref) {
        try {
            return members.list(ref).refs().stream();
        } catch (TidemarkException e) {
            return Stream.of();
        }
    }

    private void schedule(
            Predicate<Schedule> taken, Errands errands, Consumer<List<Duty>> eachLook, Consumer<Scheduler> use) {
        try (Pass pass = notices.pass(errands.listener()::warn);
                Scheduler scheduler = new Scheduler(
                        ledger(),
                        new ScheduledWork(home.exports(), duties.taking(taken), history, errands, pass, eachLook),
                        executor,
                        InstantSource.system())) {
            use.accept(scheduler);
        }
    }

    private Errands errands(Schedules.Listener listener) {
        return new Errands(operations, members, statuses, backoff, listener, listener::started);
    }

    private HomeLock lock() {
        return HomeLock.take(lockFile())
                .orElseThrow(() -> ServiceCode.SCHEDULER_RUNNING.failure(
                        TidemarkException.Kind.SUPERSEDED,
                        "Another scheduler is at work for " + home.folder() + ".",
                        "It runs whatever is due, so there is no need for a second.",
                        null));
    }

    private Path lockFile() {
        return home.locks().resolve("schedule.lock");
    }
}
