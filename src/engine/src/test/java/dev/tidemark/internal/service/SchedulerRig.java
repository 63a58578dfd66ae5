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
    volatile Instant now;
    volatile Instant missedSince;
    Scheduler scheduler;

    private final List<String> begun = new CopyOnWriteArrayList<>();
    private final Map<Path, CountDownLatch> held = new ConcurrentHashMap<>();
    private final Set<Path> waiting = ConcurrentHashMap.newKeySet();

    SchedulerRig(Path ledger, String now) {
        this.ledger = ledger;
        this.now = time(now);
        scheduler = new Scheduler(new ScheduleLedger(ledger), this, () -> this.now);
    }

    /** As in "01-05 06:00", in UTC. */
    static Instant time(String text) {
        return Instant.parse("2026-" + text.replace(' ', 'T') + ":00Z");
    }

    Task runs(String export, String when) {
        return add(export, false, when);
    }

    Task repairs(String export, String when) {
        return add(export, true, when);
    }

    /** Its work does not end until it is released. */
    void hold(String export) {
        held.put(Path.of(export), new CountDownLatch(1));
    }

    void release(String export) {
        waiting.remove(Path.of(export));
        held.remove(Path.of(export)).countDown();
        scheduler.await(Duration.ofSeconds(30));
    }

    void restart() {
        scheduler.close();
        scheduler = new Scheduler(new ScheduleLedger(ledger), this, () -> now);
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
    public Outcome perform(Task task, Instant since) {
        missedSince = since;
        begun.add((task.repair() ? "repair " : "") + task.file() + " " + STAMP.format(now.atZone(zone)));
        CountDownLatch release = held.get(task.file());
        if (release != null) {
            waiting.add(task.file());
            try {
                release.await();
            } catch (InterruptedException e) {
                waiting.remove(task.file());
                return Outcome.STOPPED;
            }
        }
        return outcomes.isEmpty() ? Outcome.SUCCEEDED : outcomes.remove();
    }

    @Override
    public void report(TidemarkException failure) {
        troubles.add(failure.problem());
    }

    @Override
    public void close() {
        scheduler.close();
    }

    private Task add(String export, boolean repair, String when) {
        Task task = new Task(Path.of(export), repair, ScheduleReader.cadence(when), zone, now);
        tasks.add(task);
        return task;
    }
}
