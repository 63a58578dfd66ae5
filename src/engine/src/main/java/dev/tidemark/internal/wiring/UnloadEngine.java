package dev.tidemark.internal.wiring;

import dev.tidemark.api.CheckReport;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Preview;
import dev.tidemark.api.Remedy;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.home.HomeLock;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.spi.result.Results;
import dev.tidemark.internal.support.Backoff;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.support.RemoteExecutor;
import dev.tidemark.internal.support.Retries;
import dev.tidemark.internal.support.RunIds;
import dev.tidemark.internal.support.Workers;
import dev.tidemark.internal.unload.DayByDay;
import dev.tidemark.internal.unload.FirstRows;
import dev.tidemark.internal.unload.RunDays;
import dev.tidemark.internal.unload.StreamOrder;
import dev.tidemark.internal.unload.UnloadCheck;
import dev.tidemark.internal.unload.UnloadPreview;
import dev.tidemark.internal.unload.UnloadRun;
import dev.tidemark.internal.unload.UnloadSession;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The operations on one unload. */
public final class UnloadEngine implements JobEngine {
    /** How long a run that was stopped may take to remove what it wrote. */
    private static final Duration CLEANING_AFTER_STOP = Duration.ofSeconds(6);

    private final Unload unload;
    private final Home home;
    private final Secrets secrets;
    private final Backoff backoff;
    private final Duration cleaningAfterStop;

    public UnloadEngine(Unload unload, Home home, Secrets secrets, Backoff backoff) {
        this(unload, home, secrets, backoff, CLEANING_AFTER_STOP);
    }

    public UnloadEngine(Unload unload, Home home, Secrets secrets, Backoff backoff, Duration cleaningAfterStop) {
        this.cleaningAfterStop = cleaningAfterStop;
        this.unload = unload;
        this.home = home;
        this.secrets = secrets;
        this.backoff = backoff;
    }

    @Override
    public CheckReport check() {
        return perform(RunIds.next(), today(), Events.unheard(), session -> new UnloadCheck(session).check());
    }

    @Override
    public Preview preview(RunOptions options) {
        RunDays days = days(options);
        return perform(
                RunIds.next(), days.first(), Events.unheard(), session -> new UnloadPreview(session).preview(days));
    }

    @Override
    public RunSummary run(RunOptions options, Consumer<RunEvent> listener, @Nullable RemoteExecutor executor) {
        String id = RunIds.next();
        Events events = new Events(listener);
        DayByDay dayByDay = new DayByDay(id, unload.name(), events);
        DayByDay.Work work = new DayByDay.Work() {
            @Override
            public boolean isFinished(LocalDate day) {
                return UnloadEngine.this.perform(id, day, events, UnloadSession::isFinished);
            }

            @Override
            public void perform(UnloadRun run, LocalDate day) {
                String address = unload.target().place().on(day).address();
                HomeLock.holding(home, address, address, () -> write(run, day, events, executor));
            }
        };
        return Summaries.of(unload.name(), id, events, () -> dayByDay.perform(days(options), work), dayByDay::summary);
    }

    /** Today's first rows, for no more than this price. */
    public FirstRows.Found firstRows(int limit, double mostDollars) {
        return perform(
                RunIds.next(), today(), Events.unheard(), session -> FirstRows.read(session, limit, mostDollars));
    }

    /** Where today's files go. */
    public Unload.Place place() {
        return unload.target().place().on(today());
    }

    @Override
    public String execute(String json, Consumer<RunEvent> listener) {
        StreamOrder order = Json.read(json, StreamOrder.class);
        return perform(order.run(), order.date(), new Events(listener), order::execute);
    }

    private UnloadRun write(UnloadRun run, LocalDate day, Events events, @Nullable RemoteExecutor executor) {
        try {
            return perform(run.id(), day, events, session -> {
                run.perform(session, executor);
                return run;
            });
        } finally {
            try (UnloadSession fresh = open(run.id(), day, events)) {
                run.clean(fresh, cleaningAfterStop);
            }
        }
    }

    private <T> T perform(String id, LocalDate date, Events events, Function<UnloadSession, T> work) {
        try (UnloadSession session = open(id, date, events)) {
            return Workers.stoppable(() -> work.apply(session));
        } catch (TidemarkException e) {
            // The usual remedy tells an export that it goes on where it was, and an unload starts afresh.
            throw e.kind() == TidemarkException.Kind.STOPPED ? e.reworded(e.problem(), "Run the unload again.") : e;
        } catch (OutOfMemoryError e) {
            throw CommonCode.OUT_OF_MEMORY.needsFix("Tidemark ran out of memory.", "Set readers to a lower number.", e);
        }
    }

    private UnloadSession open(String id, LocalDate date, Events events) {
        Retries retries = backoff.retries(events);
        return new UnloadSession(
                id,
                unload,
                date,
                Connectors.results(unload, secrets, retries),
                Connectors.folder(unload, date, secrets, retries),
                events);
    }

    private RunDays days(RunOptions options) {
        if (options.since().isPresent() || options.until().isPresent() || options.reload() || options.stageOnly()) {
            throw CommonCode.INVALID_OPTION
                    .needsFix(
                            "An unload always writes its whole result, so it has no cursor range, reload or staging.",
                            "Leave those options out. An unload can be run for another day.")
                    .offering(Remedy.DATE);
        }
        try (Results results = Connectors.results(unload, secrets, backoff.retries(Events.unheard()))) {
            return RunDays.of(unload, options, results.dependsOnDate(), Instant.now());
        }
    }

    private LocalDate today() {
        return RunDays.dayOf(unload, Instant.now());
    }
}
