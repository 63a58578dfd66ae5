package dev.tidemark.internal.wiring;

import dev.tidemark.api.CheckReport;
import dev.tidemark.api.Preview;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.export.Session;
import dev.tidemark.internal.home.ExportLock;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Schedule;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.support.RemoteExecutor;
import dev.tidemark.internal.support.Retries;
import dev.tidemark.internal.support.Workers;
import dev.tidemark.internal.unload.StreamOrder;
import dev.tidemark.internal.unload.UnloadCheck;
import dev.tidemark.internal.unload.UnloadPreview;
import dev.tidemark.internal.unload.UnloadRun;
import dev.tidemark.internal.unload.UnloadSession;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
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
    private final Duration cleaningAfterStop;

    public UnloadEngine(Unload unload, Home home, Secrets secrets) {
        this(unload, home, secrets, CLEANING_AFTER_STOP);
    }

    public UnloadEngine(Unload unload, Home home, Secrets secrets, Duration cleaningAfterStop) {
        this.cleaningAfterStop = cleaningAfterStop;
        this.unload = unload;
        this.home = home;
        this.secrets = secrets;
    }

    @Override
    public CheckReport check() {
        return perform(Session.newId(), today(), Events.unheard(), session -> new UnloadCheck(session).check());
    }

    @Override
    public Preview preview(RunOptions options) {
        return perform(
                Session.newId(), date(options), Events.unheard(), session -> new UnloadPreview(session).preview());
    }

    @Override
    public RunSummary run(RunOptions options, Consumer<RunEvent> listener, @Nullable RemoteExecutor executor) {
        String id = Session.newId();
        Events events = new Events(listener);
        UnloadRun run = new UnloadRun(id, unload.name(), events);
        Runnable work = () -> {
            LocalDate date = date(options);
            String address = unload.target().place().on(date).address();
            ExportLock.holding(home, address, address, () -> {
                try {
                    return perform(id, date, events, session -> {
                        run.perform(session, executor);
                        return run;
                    });
                } finally {
                    try (UnloadSession fresh = open(id, date, events)) {
                        run.clean(fresh, cleaningAfterStop);
                    }
                }
            });
        };
        return Summaries.of(unload.name(), id, events, work, run::summary);
    }

    @Override
    public String execute(String json, Consumer<RunEvent> listener) {
        StreamOrder order = Json.read(json, StreamOrder.class);
        return perform(order.run(), order.date(), new Events(listener), order::execute);
    }

    private <T> T perform(String id, LocalDate date, Events events, Function<UnloadSession, T> work) {
        try (UnloadSession session = open(id, date, events)) {
            return Workers.stoppable(() -> work.apply(session));
        } catch (TidemarkException e) {
            // The usual remedy tells an export that it goes on where it was, and an unload starts afresh.
            throw e.kind() == TidemarkException.Kind.STOPPED
                    ? new TidemarkException(e.kind(), e.problem(), "Run the unload again.", e)
                    : e;
        } catch (OutOfMemoryError e) {
            throw TidemarkException.needsFix("Tidemark ran out of memory.", "Set readers to a lower number.", e);
        }
    }

    private UnloadSession open(String id, LocalDate date, Events events) {
        Retries retries = Retries.standard(events);
        return new UnloadSession(
                id,
                unload,
                date,
                Connectors.results(unload, secrets, retries),
                Connectors.folder(unload, date, secrets, retries),
                events);
    }

    private LocalDate date(RunOptions options) {
        if (options.since().isPresent() || options.reload() || options.stageOnly()) {
            throw TidemarkException.needsFix(
                    "An unload always writes its whole result, so --since, --reload and --stage-only do not apply.",
                    "Leave them out. To unload for another day, use --date.");
        }
        return options.date().orElseGet(this::today);
    }

    /** The same on every machine, so that a laptop and a server agree on the day's folder. */
    private LocalDate today() {
        Optional<ZoneId> zone =
                Optional.ofNullable(unload.unattended().schedule()).map(Schedule::zone);
        return LocalDate.now(zone.orElse(ZoneOffset.UTC));
    }
}
