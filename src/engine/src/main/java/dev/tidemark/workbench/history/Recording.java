package dev.tidemark.workbench.history;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.operations.Operations;
import dev.tidemark.workbench.text.Faults;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Copies one run's progress into the history, and passes its events on. A history that cannot be written never fails
 * the run. {@link RunEvent.Finished} is held back, so that whoever hears it finds the run ended in the history too.
 */
public final class Recording implements Consumer<RunEvent>, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Recording.class);
    private static final int STEADY_TICKS = 10;
    private static final ScheduledExecutorService TIMER =
            Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
                    .setNameFormat("tidemark-history")
                    .setDaemon(true)
                    .build());

    private final History history;
    private final ExportRef ref;
    private final String export;
    private final @Nullable Long id;
    private final Consumer<RunEvent> listener;
    private final ProgressTracker tracker = new ProgressTracker();
    private final AtomicInteger ticks = new AtomicInteger();
    private @Nullable Future<?> reports;
    private volatile boolean steady;

    private Recording(History history, ExportRef ref, @Nullable Long id, Consumer<RunEvent> listener) {
        this.history = history;
        this.ref = ref;
        this.export = ref.name();
        this.id = id;
        this.listener = listener;
    }

    public static Recording start(
            History history, ExportRef ref, RunRecord.Kind kind, RunOptions options, Consumer<RunEvent> listener) {
        history.database().hold();
        Long id = null;
        try {
            id = history.begin(ref, kind, options);
        } catch (TidemarkException e) {
            listener.accept(new RunEvent.Warned(
                    HistoryCode.RUN_NOT_RECORDED.warning("This run is not recorded. " + e.getMessage())));
        }
        Recording recording = new Recording(history, ref, id, listener);
        recording.reports = TIMER.scheduleWithFixedDelay(recording::reportIfDue, 200, 1000, TimeUnit.MILLISECONDS);
        return recording;
    }

    @Override
    public void accept(RunEvent event) {
        if (!(event instanceof RunEvent.Finished)) {
            steady = event instanceof RunEvent.Following;
            tracker.accept(event);
            listener.accept(event);
        }
    }

    /** Records what the work throws, so that a process which lives on does not leave the run looking alive. */
    public <T> T watch(Supplier<T> work) {
        try {
            return work.get();
        } catch (TidemarkException e) {
            finish(Operations.failed(export, e));
            throw e;
        } catch (RuntimeException | Error e) {
            finish(Operations.failed(export, Faults.unexpected(e)));
            throw e;
        }
    }

    /** A run does not claim a match while differences that a verification found cannot all have been fixed. */
    public RunSummary inViewOfHistory(RunSummary summary) {
        try {
            return history.unrepaired(ref).map(left -> left.qualify(summary)).orElse(summary);
        } catch (TidemarkException e) {
            LOG.debug("The history was not read", e);
            return summary;
        }
    }

    public void finish(RunSummary summary) {
        tracker.accept(new RunEvent.Finished(summary));
        report();
        write(run -> history.end(run, summary, tracker.compared().orElse(null)));
    }

    public void finish(VerifySummary verification) {
        report();
        write(run -> history.end(run, verification));
    }

    @Override
    public void close() {
        if (reports != null) {
            reports.cancel(false);
            reports = null;
            history.database().release();
        }
    }

    /** Hundreds of followers can share a process, and would do little else than write their progress. */
    private void reportIfDue() {
        if (!steady) {
            ticks.set(0);
        }
        if (!steady || ticks.getAndIncrement() % STEADY_TICKS == 0) {
            report();
        }
    }

    private void report() {
        write(run -> history.report(run, tracker.snapshot()));
    }

    private synchronized void write(LongConsumer change) {
        try {
            if (id != null) {
                change.accept(id);
            }
        } catch (TidemarkException e) {
            LOG.debug("The history was not updated", e);
        }
    }
}
