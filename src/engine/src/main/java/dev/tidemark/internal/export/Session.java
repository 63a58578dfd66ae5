package dev.tidemark.internal.export;

import dev.tidemark.internal.export.convert.Conversion;
import dev.tidemark.internal.export.convert.TransformFunction;
import dev.tidemark.internal.export.maintenance.Eraser;
import dev.tidemark.internal.export.maintenance.Migrator;
import dev.tidemark.internal.export.plan.BatchSeal;
import dev.tidemark.internal.export.plan.Estimates;
import dev.tidemark.internal.export.plan.Planner;
import dev.tidemark.internal.export.preview.Checker;
import dev.tidemark.internal.export.preview.Previewer;
import dev.tidemark.internal.export.stage.WorkArea;
import dev.tidemark.internal.schema.Masker;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.support.Retries;
import dev.tidemark.internal.support.RunIds;
import dev.tidemark.internal.table.ManagedTable;
import org.jspecify.annotations.Nullable;

/** An export with its services, for the length of one operation. It makes the steps, each of which gets only what it uses. */
public record Session(
        String id,
        ManagedTable table,
        Source source,
        Store store,
        Masker masker,
        @Nullable TransformFunction function,
        Events events) {
    public static Session of(
            String id,
            Export export,
            Source source,
            Warehouse warehouse,
            Store store,
            Secrets secrets,
            Retries retries,
            Events events) {
        TransformFunction function =
                export.transform() == null ? null : new TransformFunction(export.transform(), secrets, retries);
        return new Session(
                id,
                new ManagedTable(warehouse, export),
                source,
                store,
                new Masker(export.fields(), secrets),
                function,
                events);
    }

    /** For a further operation with the same services. */
    public Session renewed(Events others) {
        return new Session(RunIds.next(), table, source, store, masker, function, others);
    }

    public Export export() {
        return table.export();
    }

    public Conversion conversion() {
        return new Conversion(table, masker, source, function, events);
    }

    public Planner planner() {
        return new Planner(table, source, conversion(), events);
    }

    public WorkArea area() {
        return new WorkArea(store, table);
    }

    public Estimates estimates() {
        return new Estimates(table, source);
    }

    public BatchSeal seal() {
        return new BatchSeal(export(), masker, events);
    }

    public Previewer previewer() {
        return new Previewer(table, source, conversion(), area(), events);
    }

    public Migrator migrator() {
        return new Migrator(table, source, conversion(), area(), events);
    }

    public Eraser eraser() {
        return new Eraser(table, source, conversion(), area(), events);
    }

    public Checker checker() {
        return new Checker(table, source, store, planner());
    }
}
