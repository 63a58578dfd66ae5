package dev.tidemark.internal.wiring;

import dev.tidemark.api.Artifact;
import dev.tidemark.api.CheckReport;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Cost;
import dev.tidemark.api.Erasure;
import dev.tidemark.api.Migration;
import dev.tidemark.api.Preview;
import dev.tidemark.api.Remedy;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.export.BatchOrder;
import dev.tidemark.internal.export.Run;
import dev.tidemark.internal.export.Session;
import dev.tidemark.internal.export.Verifier;
import dev.tidemark.internal.export.plan.Goal;
import dev.tidemark.internal.export.remove.Inventory;
import dev.tidemark.internal.follow.FollowCost;
import dev.tidemark.internal.follow.Follower;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.home.HomeLock;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.spi.warehouse.Rows;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.status.LogTable;
import dev.tidemark.internal.support.Backoff;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.support.RemoteExecutor;
import dev.tidemark.internal.support.Retries;
import dev.tidemark.internal.support.RunIds;
import dev.tidemark.internal.support.Workers;
import dev.tidemark.internal.table.TableLayout;
import dev.tidemark.internal.table.migration.MaskChange;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The operations on one export. Interrupting the calling thread stops any of them within seconds. */
public final class Engine implements JobEngine {
    /** Makes an export's services. Tests put their own in. */
    public interface Services {
        Source source(Retries retries);

        Warehouse warehouse(Retries retries);

        Store store(Retries retries);
    }

    private final Export export;
    private final Home home;
    private final Secrets secrets;
    private final Backoff backoff;
    private final Services services;
    private volatile Supplier<Cost> billed = () -> new Cost(0, 0, 0);

    public Engine(Export export, Home home, Secrets secrets, Backoff backoff) {
        this(export, home, secrets, backoff, Connectors.of(export, secrets));
    }

    public Engine(Export export, Home home, Secrets secrets, Backoff backoff, Services services) {
        this.export = export;
        this.home = home;
        this.secrets = secrets;
        this.backoff = backoff;
        this.services = services;
    }

    @Override
    public CheckReport check() {
        try {
            return perform(() -> inSession(
                    RunIds.next(),
                    Events.unheard(),
                    session -> session.checker().check()));
        } catch (TidemarkException e) {
            if (e.kind() == TidemarkException.Kind.STOPPED) {
                throw e;
            }
            return new CheckReport(export.name(), List.of(CheckReport.Finding.failed("Settings", e)));
        }
    }

    @Override
    public Preview preview(RunOptions options) {
        refuseDate(options);
        return perform(() -> inSession(RunIds.next(), Events.unheard(), session -> {
            Preview preview = session.previewer().preview(options);
            Double daily = export.canBeFollowed() ? new FollowCost(session).of(preview) : null;
            return daily == null ? preview : preview.withFollowDollarsPerDay(daily);
        }));
    }

    @Override
    public RunSummary run(RunOptions options, Consumer<RunEvent> listener, @Nullable RemoteExecutor executor) {
        String id = RunIds.next();
        Events events = new Events(listener);
        Run run = new Run(id, export.name(), options, events);
        return summarised(
                id,
                events,
                () -> alone(() -> inSession(id, events, session -> {
                    refuseDate(options);
                    run.perform(session, executor);
                    return run;
                })),
                run::summary);
    }

    @Override
    public String execute(String order, Consumer<RunEvent> listener) {
        return perform(
                () -> inSession(RunIds.next(), new Events(listener), session -> BatchOrder.perform(session, order)));
    }

    /** Goes on until it is stopped or fails, which the summary tells. */
    public RunSummary follow(Consumer<RunEvent> listener) {
        String id = RunIds.next();
        Events events = new Events(listener);
        Follower follower = new Follower(id, export.name(), home, backoff, events);
        return summarised(
                id,
                events,
                () -> inSession(id, events, session -> {
                    follower.follow(session);
                    return follower;
                }),
                follower::summary);
    }

    public VerifySummary verify(Consumer<RunEvent> listener) {
        return compare(listener, new Goal.Verify());
    }

    public VerifySummary repair(boolean allowDeletes, Consumer<RunEvent> listener) {
        return alone(() -> compare(listener, new Goal.Repair(allowDeletes)));
    }

    /** The values that a reload would remove from backups, in words. Without masks it makes no call. */
    public Optional<Warning> reloadRemovals() {
        return MaskChange.masksAnything(export.fields())
                ? inSession(event -> {}, session -> session.planner().reloadWarning())
                : Optional.empty();
    }

    public Migration previewMigration() {
        return inSession(event -> {}, session -> session.migrator().preview());
    }

    public Migration migrate(Migration confirmed, Consumer<RunEvent> listener) {
        return alone(() -> inSession(
                listener, session -> removing(session, () -> session.migrator().apply(confirmed))));
    }

    public Erasure previewErasure(List<String> keys) {
        return inSession(event -> {}, session -> session.eraser().preview(keys));
    }

    public Erasure erase(List<String> keys) {
        return inSession(
                event -> {}, session -> removing(session, () -> session.eraser().erase(keys)));
    }

    public List<Artifact> artifacts() {
        return withInventory(Inventory::list);
    }

    /** @return those of the chosen that it removed */
    public List<Artifact> remove(List<Artifact> chosen) {
        return alone(() -> withInventory(inventory -> inventory.remove(chosen)));
    }

    public Rows query(String sql, int limit) {
        return inWarehouse(warehouse -> warehouse.query(sql, limit));
    }

    /** A query for the table's newest rows. */
    public String peekSql() {
        return inWarehouse(warehouse -> "SELECT * FROM " + warehouse.dialect().table(warehouse.target()) + " ORDER BY "
                + TableLayout.of(export).newestFirst(warehouse.dialect()));
    }

    /** What the latest operation has been billed so far. */
    public Cost billed() {
        return billed.get();
    }

    /** For work that removes values, which the logbook's last failure may quote. */
    private <T> T removing(Session session, Supplier<T> work) {
        T result = work.get();
        new LogTable(session.table().warehouse(), export.destination()).dropWords();
        return result;
    }

    /** Keeps a second run on this machine from reading in vain. Correctness rests on the fence alone. */
    private <T> T alone(Supplier<T> work) {
        return HomeLock.holding(
                home, export.destination().identity(), export.destination().label(), work);
    }

    private void refuseDate(RunOptions options) {
        if (options.date().isPresent()) {
            throw CommonCode.INVALID_OPTION
                    .needsFix(
                            "A date is for unloads, and " + export.name() + " is none.",
                            "To read from a day on, give it as the start.")
                    .offering(Remedy.SINCE);
        }
    }

    private RunSummary summarised(
            String id, Events events, Supplier<?> work, Function<@Nullable TidemarkException, RunSummary> outcome) {
        return Summaries.of(export.name(), id, events, () -> perform(work), outcome);
    }

    private VerifySummary compare(Consumer<RunEvent> listener, Goal goal) {
        String id = RunIds.next();
        Events events = new Events(listener);
        events.send(new RunEvent.Started(export.name(), id));
        try {
            return perform(() -> inSession(id, events, session -> Verifier.once(session, goal)));
        } finally {
            events.end();
        }
    }

    private <T> T inSession(Consumer<RunEvent> listener, Function<Session, T> work) {
        return perform(() -> inSession(RunIds.next(), new Events(listener), work));
    }

    private <T> T inSession(String id, Events events, Function<Session, T> work) {
        Retries retries = backoff.retries(events);

        try (Source source = services.source(retries);
                Warehouse warehouse = services.warehouse(retries);
                Store store = services.store(retries)) {
            Session session = Session.of(id, export, source, warehouse, store, secrets, retries, events);
            billed = () -> {
                long reads = source.billedReads();
                long bytes = warehouse.billedBytes();
                return new Cost(reads, bytes, session.estimates().dollars((double) reads, (double) bytes));
            };
            return work.apply(session);
        }
    }

    private <T> T withInventory(Function<Inventory, T> work) {
        return inSession(event -> {}, session -> work.apply(new Inventory(session.table(), session.area())));
    }

    private <T> T inWarehouse(Function<Warehouse, T> work) {
        return perform(() -> {
            try (Warehouse warehouse = services.warehouse(backoff.retries(Events.unheard()))) {
                return work.apply(warehouse);
            }
        });
    }

    private static <T> T perform(Supplier<T> work) {
        try {
            return Workers.stoppable(work);
        } catch (OutOfMemoryError e) {
            throw CommonCode.OUT_OF_MEMORY.needsFix(
                    "Tidemark ran out of memory.", "Set readers to a lower number, and run again to resume.", e);
        }
    }
}
