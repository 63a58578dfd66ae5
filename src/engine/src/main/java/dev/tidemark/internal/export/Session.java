package dev.tidemark.internal.export;

import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.Encoder;
import dev.tidemark.internal.schema.Masker;
import dev.tidemark.internal.schema.RowMaker;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.schema.TableFit;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.support.Retries;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An export with its services, for the length of one operation. */
public record Session(
        String id,
        Export export,
        Source source,
        Warehouse warehouse,
        Store store,
        Masker masker,
        @Nullable TransformFunction function,
        Events events) {
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("uuuuMMdd_HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

    /** Fit for the name of a table, job or object. Ids sort by time, which nothing but tidying up relies on. */
    public static String newId() {
        return stamp(Instant.now()) + "_" + UUID.randomUUID().toString().substring(0, 8);
    }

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
                id, export, source, warehouse, store, new Masker(export.fields(), secrets), function, events);
    }

    static String stamp(Instant time) {
        return STAMP.format(time);
    }

    /** For a further operation with the same services. */
    public Session renewed() {
        return renewed(events);
    }

    public Session renewed(Events others) {
        return new Session(newId(), export, source, warehouse, store, masker, function, others);
    }

    public boolean keepsHistory() {
        return export.destination().mode() == Destination.Mode.APPEND;
    }

    /** Mode {@code replace} mirrors the source, so it removes what is gone whatever {@code deletes} says. */
    public boolean appliesDeletes() {
        return export.appliesDeletes() || export.destination().mode() == Destination.Mode.REPLACE;
    }

    RowMaker rowMaker(@Nullable Cursor cursor) {
        return new RowMaker(export, masker, cursor, source.traits().ownIds(), events::warn);
    }

    Encoder encoder(Schema schema, @Nullable Cursor cursor, @Nullable Predicate<FieldPath> mayAdd) {
        return new Encoder(schema, cursor, source.traits().multiValued(), mayAdd);
    }

    public TableFit fit(List<Column> table) {
        return new TableFit(table, export.fields(), warehouse.dialect()::stored);
    }
}
