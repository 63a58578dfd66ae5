package dev.tidemark.workbench.status;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Cost;
import dev.tidemark.api.PastRun;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.internal.export.Run;
import dev.tidemark.internal.follow.FollowCode;
import dev.tidemark.internal.status.FollowerLog;
import dev.tidemark.internal.status.Log;
import dev.tidemark.internal.status.Logbook;
import dev.tidemark.internal.support.RemoteExecutor;
import dev.tidemark.internal.support.Workers;
import dev.tidemark.internal.wiring.Engine;
import dev.tidemark.internal.wiring.JobEngine;
import dev.tidemark.workbench.text.Faults;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has an engine work, and enters the outcome in the export's logbook. A logbook that cannot be written fails nothing: the
 * table then merely looks older than it is. Work that was only staged, was stopped or was superseded leaves no entry.
 */
public record LoggedWork(Log log) {
    private static final Logger LOG = LoggerFactory.getLogger(LoggedWork.class);

    public RunSummary run(
            JobEngine engine, RunOptions options, Consumer<RunEvent> listener, @Nullable RemoteExecutor executor) {
        RunSummary run = new Attempt(PastRun.Kind.RUN, listener).watch(events -> engine.run(options, events, executor));
        if (run.status() == RunSummary.Status.STAGED || (run.failure() != null && !concernsTable(run.failure()))) {
            return run;
        }
        Instant now = now();
        boolean backfill = run.failure() == null
                && (options.until().isPresent() || options.date().isPresent());
        Cost billed = engine instanceof Engine export
                        && !options.reload()
                        && options.since().isEmpty()
                ? export.billed()
                : null;
        enter(book -> backfill ? book.backfilled(run, now) : book.ran(run, now, billed));
        return run;
    }

    public RunSummary follow(Engine engine, Consumer<RunEvent> listener) {
        RunSummary run;
        try (Workers writer = new Workers("logbook", 1)) {
            FollowerLog entries = new FollowerLog(log, engine::billed, LoggedWork::now, write -> {
                Future<Boolean> unused = writer.submit(() -> {
                    write.run();
                    return true;
                });
            });
            run = new Attempt(PastRun.Kind.FOLLOW, entries.andThen(listener)).watch(engine::follow);
        }
        if (run.failure() != null) {
            failed(PastRun.Kind.FOLLOW, run.runId(), run.elapsed(), run.failure());
        }
        return run;
    }

    public VerifySummary verify(Engine engine, Consumer<RunEvent> listener) {
        return compare(engine, new Attempt(PastRun.Kind.VERIFY, listener), engine::verify);
    }

    public VerifySummary repair(Engine engine, boolean allowDeletes, Consumer<RunEvent> listener) {
        return compare(
                engine, new Attempt(PastRun.Kind.REPAIR, listener), events -> engine.repair(allowDeletes, events));
    }

    /** @param id empty if it failed before it had one */
    public void failed(PastRun.Kind kind, String id, Duration elapsed, RunSummary.Failure failure) {
        Instant now = now();
        if (concernsTable(failure)) {
            enter(book -> book.failed(kind, id, elapsed.truncatedTo(ChronoUnit.MILLIS), failure, now));
        }
    }

    private VerifySummary compare(Engine engine, Attempt attempt, Function<Consumer<RunEvent>, VerifySummary> work) {
        VerifySummary found = attempt.watch(work);
        Instant now = now();
        Duration elapsed = Duration.between(attempt.started, now);
        enter(book -> book.compared(attempt.kind, attempt.id, elapsed, found, now, engine.billed()));
        return found;
    }

    /** Not if the work was stopped or superseded, or was one that should not have been asked for. */
    public static boolean concernsTable(RunSummary.Failure failure) {
        return Run.statusOf(failure.kind()) == RunSummary.Status.FAILED
                && !Set.of(CommonCode.INVALID_OPTION.id(), CommonCode.NOT_CONFIRMED.id(), FollowCode.CANNOT_FOLLOW.id())
                        .contains(failure.code());
    }

    private void enter(UnaryOperator<Logbook> change) {
        try {
            log.amend(change);
        } catch (TidemarkException e) {
            LOG.debug("The logbook was not written", e);
        }
    }

    private static Instant now() {
        return Instant.now().truncatedTo(ChronoUnit.MILLIS);
    }

    /** Enters what the work throws. */
    private final class Attempt {
        private final PastRun.Kind kind;
        private final Consumer<RunEvent> listener;
        private final Instant started = now();
        private volatile String id = "";

        Attempt(PastRun.Kind kind, Consumer<RunEvent> listener) {
            this.kind = kind;
            this.listener = listener;
        }

        <T> T watch(Function<Consumer<RunEvent>, T> work) {
            try {
                return work.apply(event -> {
                    if (event instanceof RunEvent.Started first) {
                        id = first.runId();
                    }
                    listener.accept(event);
                });
            } catch (RuntimeException | Error e) {
                failed(kind, id, Duration.between(started, now()), RunSummary.Failure.of(Faults.unexpected(e)));
                throw e;
            }
        }
    }
}
