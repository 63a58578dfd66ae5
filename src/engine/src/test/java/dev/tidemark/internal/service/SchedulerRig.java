package dev.tidemark.internal.service;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.exportfile.ScheduleReader;
import dev.tidemark.internal.service.Scheduler.Outcome;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.awaitility.Awaitility;

/** A scheduler with a clock that the test sets, and work that only notes when it began. */
final class SchedulerRig implements Scheduler.Work, AutoCloseable {
    private static final DateTimeFormatter STAMP = DateTimeFormatter.ofPattern("MM-dd HH:mm", Locale.ROOT);

    final List<Task> tasks = new ArrayList<>();
    final Set<Path> unreadable = new HashSet<>();
    final Queue<Outcome> outcomes = new ConcurrentLinkedQueue<>();
    final List<String> troubles = new ArrayList<>();
    final Path ledger;
    ZoneId zone = ZoneId.of("UTC");
    Instant lastSuccess;
    boolean busy;
    int passesEnded;
    volatile Instant now;
    volatile Instant missedSince;
    Scheduler scheduler;

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<String> begun = new CopyOnWriteArrayList<>();
    private final Map<String, CountDownLatch> held = new ConcurrentHashMap<>();
    private final Set<String> waiting = ConcurrentHashMap.newKeySet();

    SchedulerRig(Path ledger, String now) {
        this.ledger = ledger;
        this.now = time(now);
        scheduler = new Scheduler(new ScheduleLedger(ledger), this, threads, () -> this.now);
    }

    /** As in "01-05 06:00", in UTC. */
    static Instant time(String text) {
        return Instant.parse("2026-" + text.replace(' ', 'T') + ":00Z");
    }

    Task runs(String export, String when) {
        return add(export, Task.Kind.RUN, when);
    }

    Task repairs(String export, String when) {
        return add(export, Task.Kind.REPAIR, when);
    }

    Task refreshes(String file, String when) {
        return add(file, Task.Kind.REFRESH, when);
    }

    /** Its work does not end until it is released. */
    void hold(String export) {
        held.put(key(export), new CountDownLatch(1));
    }

    void release(String export) {
        waiting.remove(key(export));
        held.remove(key(export)).countDown();
        scheduler.await(Duration.ofSeconds(30));
    }

    void restart() {
        scheduler.close();
        scheduler = new Scheduler(new ScheduleLedger(ledger), this, threads, () -> now);
    }

    /** Sets the clock, as a person or a long sleep does, and lets the scheduler look. */
    void jumpTo(String text) {
        now = time(text);
        look();
    }

    void passUntil(String text) {
        for (look(); now.isBefore(time(text)); look()) {
            now = now.plus(Duration.ofMinutes(5));
        }
    }

    /** Returns when all that can start has started, and all that is not held has ended. */
    void look() {
        for (scheduler.startDue(); !held.keySet().containsAll(scheduler.running()); scheduler.startDue()) {
            scheduler.await(Duration.ofSeconds(30));
        }
        if (!waiting.containsAll(scheduler.running())) {
            Awaitility.await().pollInterval(Duration.ofMillis(1)).until(() -> waiting.containsAll(scheduler.running()));
        }
    }

    /** What has begun since the last call. */
    List<String> begun() {
        List<String> all = List.copyOf(begun);
        begun.clear();
        return all;
    }

    @Override
    public Scheduler.Tasks list() {
        return new Scheduler.Tasks(List.copyOf(tasks), unreadable);
    }

    @Override
    public Instant lastSuccess(Task task) {
        return lastSuccess;
    }

    @Override
    public boolean isBusy(Task task) {
        return busy;
    }

    @Override
    public Outcome perform(Scheduler.Order order) {
        Task task = order.task();
        missedSince = order.missedSince();
        begun.add((task.kind() == Task.Kind.RUN ? "" : task.kind().name().toLowerCase(Locale.ROOT) + " ") + task.file()
                + (task.member() == null ? "" : "." + task.member()) + " " + STAMP.format(now.atZone(zone)));
        CountDownLatch release = held.get(task.export());
        if (release != null) {
            waiting.add(task.export());
            try {
                release.await();
            } catch (InterruptedException e) {
                waiting.remove(task.export());
                return Outcome.STOPPED;
            }
        }
        return outcomes.isEmpty() ? Outcome.SUCCEEDED : outcomes.remove();
    }

    @Override
    public void passEnded() {
        passesEnded++;
    }

    @Override
    public void report(TidemarkException failure) {
        troubles.add(failure.problem());
    }

    @Override
    public void close() {
        scheduler.close();
        threads.shutdown();
    }

    private String key(String export) {
        return task(export, Task.Kind.RUN, "every 1h").export();
    }

    private Task add(String export, Task.Kind kind, String when) {
        Task task = task(export, kind, when);
        tasks.add(task);
        return task;
    }

    /** @param export such as orders, or shop.orders for a member */
    private Task task(String export, Task.Kind kind, String when) {
        String[] parts = export.split("\\.", -1);
        return new Task(
                Path.of(parts[0]), parts.length > 1 ? parts[1] : null, kind, ScheduleReader.cadence(when), zone, now);
    }
}
