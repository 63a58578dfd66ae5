package dev.tidemark.internal.unload;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.spi.result.Results;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.support.MemoryBudget;
import dev.tidemark.internal.support.RemoteExecutor;
import dev.tidemark.internal.support.Words;
import dev.tidemark.internal.support.Workers;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The unload of one day. Nothing of it is resumed: an offset means nothing outside its read session. */
public final class UnloadRun {
    private final String id;

    private final Events events;

    private final AtomicLong read = new AtomicLong();
    private volatile boolean claimed;
    private volatile boolean materialised;
    private volatile Optional<String> removedMarker = Optional.empty();
    private volatile @Nullable UnloadManifest published;

    UnloadRun(String id, Events events) {
        this.id = id;

        this.events = events;
    }

    /** @param executor writes the streams; null to do that in this process */
    public void perform(UnloadSession session, @Nullable RemoteExecutor executor) {
        events.stage(RunEvent.Stage.PLANNING);
        UnloadPreview dryRun = new UnloadPreview(session);
        dryRun.warnings().forEach(events::warn);
        Results.Plan plan = dryRun.plan();
        Optional<TidemarkException> refusal = dryRun.overLimit();
        if (refusal.isPresent()) {
            throw refusal.get();
        }
        // The folder comes before the query, so that one which cannot be written costs nothing.
        Output output = session.output();
        output.inspect(session.unload().target().mode()).ifPresent(events::warn);
        claimed = true;
        output.claim();

        materialised = plan.query() != null;
        Results.Snapshot snapshot = session.results().open(plan, id, events::warn);
        long rows = Optional.ofNullable(snapshot.rows()).orElse(snapshot.mostRows());
        events.send(new RunEvent.Planned(
                false,
                rows,
                UnloadPreview.batches(snapshot.streams().size(), rows, snapshot.bytes()),
                dryRun.cost(snapshot.bytes())));

        events.stage(RunEvent.Stage.READING);
        removedMarker = output.marker();
        output.removeMarker();
        if (executor != null) {
            output.openToExecutors();
        }
        List<UnloadManifest.File> files = write(session, snapshot, executor);
        requireAll(snapshot.rows());

        events.stage(RunEvent.Stage.PUBLISHING);
        UnloadManifest manifest = UnloadManifest.of(
                session.unload(),
                id,
                session.date(),
                plan.fields(),
                files.isEmpty() ? schemaOnly(session, plan) : files);
        output.publish(manifest);
        published = manifest;
    }

    /**
     * Removes what the run no longer needs, however it ended. The session is a fresh one, as closing the run's own is
     * what cuts off its last requests.
     *
     * @param afterStop a stop does not end this, but leaves it that much time
     */
    public void clean(UnloadSession session, Duration afterStop) {
        if (!claimed) {
            return;
        }
        events.stage(RunEvent.Stage.CLEANING);
        Output output = session.output();
        try (Workers cleaners = new Workers("clean", 2)) {
            Map<String, Future<?>> steps = new LinkedHashMap<>();
            steps.put(
                    published == null
                            ? "Files named " + Output.prefix(id) + "* may be left in " + session.address()
                                    + ". The next run there tidies up."
                            : "This run's claim on " + session.address() + " is removed by the next one there.",
                    start(cleaners, published == null ? () -> output.withdraw(removedMarker) : output::release));
            if (materialised) {
                steps.put(
                        "The temporary table was left to expire by itself.",
                        start(cleaners, () -> session.results().discard(id)));
            }
            await(steps, afterStop);
        }
    }

    public String id() {
        return id;
    }

    long rowsRead() {
        return read.get();
    }

    Optional<UnloadManifest> published() {
        return Optional.ofNullable(published);
    }

    private List<UnloadManifest.File> write(
            UnloadSession session, Results.Snapshot snapshot, @Nullable RemoteExecutor executor) {
        List<StreamOrder> orders = IntStream.range(0, snapshot.streams().size())
                .mapToObj(i -> new StreamOrder(
                        id, session.date(), i + 1, snapshot.streams().get(i)))
                .toList();
        int wanted = Math.max(1, Math.min(session.unload().readers(), orders.size()));
        Memory memory = Memory.here(wanted, snapshot.bytes() / Math.max(1, snapshot.mostRows()));
        if (executor == null && memory.streams() < wanted) {
            events.warn(UnloadCode.FEWER_STREAMS.warning("Memory allows " + Words.count(memory.streams(), "stream")
                    + " at once, fewer than readers asks for."));
        }
        try {
            return MemoryBudget.OF_PROCESS
                    .readingAtLength(() -> Workers.map(
                            "stream",
                            executor == null ? memory.streams() : wanted,
                            orders,
                            order -> events.forBatch(
                                    order.number(),
                                    () -> reported(
                                            order.number(),
                                            () -> executor == null
                                                    ? order.perform(session, memory)
                                                    : order.giveTo(executor)))))
                    .stream()
                    .flatMap(List::stream)
                    .toList();
        } catch (TidemarkException e) {
            throw diagnose(session, e);
        }
    }

    private List<UnloadManifest.File> reported(int stream, Supplier<List<UnloadManifest.File>> work) {
        events.send(new RunEvent.BatchChanged(stream, RunEvent.BatchStage.READING, 0, 0));
        List<UnloadManifest.File> files = work.get();
        long rows = files.stream().mapToLong(UnloadManifest.File::rows).sum();
        long bytes = files.stream().mapToLong(UnloadManifest.File::bytes).sum();
        read.addAndGet(rows);
        events.send(new RunEvent.BatchChanged(stream, RunEvent.BatchStage.LOADED, rows, bytes));
        return files;
    }

    private void requireAll(@Nullable Long expected) {
        if (expected != null && expected != read.get()) {
            throw UnloadCode.ROW_COUNT_MISMATCH.unavailable(
                    "The result has " + Words.count(expected, "row") + ", but its streams gave "
                            + Words.count(read.get(), "row") + ".",
                    "Run the unload again.",
                    null);
        }
    }

    private static Future<?> start(Workers workers, Runnable step) {
        return workers.submit(() -> {
            step.run();
            return step;
        });
    }

    /** @param steps each by the warning for when it fails */
    private void await(Map<String, Future<?>> steps, Duration afterStop) {
        Stopwatch sinceStop = Stopwatch.createUnstarted();
        steps.forEach((otherwise, step) -> {
            try {
                try {
                    step.get();
                } catch (InterruptedException stop) {
                    Thread.currentThread().interrupt();
                    if (!sinceStop.isRunning()) {
                        sinceStop.start();
                    }
                    Uninterruptibles.getUninterruptibly(step, afterStop.minus(sinceStop.elapsed()));
                }
            } catch (TimeoutException e) {
                events.warn(UnloadCode.CLEANUP_INCOMPLETE.warning(
                        otherwise + " Cleaning did not end in time after the stop."));
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof TidemarkException failure)) {
                    throw new IllegalStateException(e);
                }
                events.warn(UnloadCode.CLEANUP_INCOMPLETE.warning(otherwise + " " + failure.problem()));
            }
        });
    }

    /** A run that takes over removes the uploads of this one, which then fail for that reason alone. */
    private static TidemarkException diagnose(UnloadSession session, TidemarkException failure) {
        try {
            if (failure.kind() == TidemarkException.Kind.UNAVAILABLE
                    || failure.kind() == TidemarkException.Kind.NEEDS_FIX) {
                session.output().requireHeld();
            }
            return failure;
        } catch (TidemarkException e) {
            return e.kind() == TidemarkException.Kind.SUPERSEDED ? e : failure;
        }
    }

    /** An empty result gets one file, from which readers can take the columns. */
    private static List<UnloadManifest.File> schemaOnly(UnloadSession session, Results.Plan plan) {
        try (StreamFiles files = new StreamFiles(session, 1, "", plan.fields(), Memory.here(1, 0), file -> {})) {
            files.start();
            return files.finish();
        }
    }
}
