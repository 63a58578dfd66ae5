package dev.tidemark.internal.export.convert;

import com.google.common.base.Suppliers;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.schema.Changelog;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.Encoder;
import dev.tidemark.internal.schema.Masker;
import dev.tidemark.internal.schema.Row;
import dev.tidemark.internal.schema.RowMaker;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.schema.SchemaGrowth;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.table.Blueprint;
import dev.tidemark.internal.table.ManagedTable;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes the parts that turn one export's documents into rows. */
public final class Conversion {
    private final ManagedTable table;
    private final Export export;
    private final Masker masker;
    private final Source source;
    private final @Nullable TransformFunction function;
    private final Events events;

    public Conversion(
            ManagedTable table, Masker masker, Source source, @Nullable TransformFunction function, Events events) {
        this.table = table;
        this.export = table.export();
        this.masker = masker;
        this.source = source;
        this.function = function;
        this.events = events;
    }

    public Masker masker() {
        return masker;
    }

    public RowMaker rowMaker(@Nullable Cursor cursor) {
        return new RowMaker(export, masker, cursor, source.traits().ownIds(), events::warn);
    }

    public Rewriter rewriter(RowMaker maker, Consumer<Row> sink) {
        BiFunction<Row, Changelog.Operation, Row> shaper = table.layout().shaper();
        return new Rewriter(
                export, function, maker, events, (row, operation) -> sink.accept(shaper.apply(row, operation)));
    }

    /** It puts what fits no column into {@code _extra}. */
    public Encoder finalEncoder(Schema schema, @Nullable Cursor cursor) {
        return new Encoder(schema, cursor, source.traits().multiValued(), null);
    }

    /** It gives up on a row that may yet get a new or wider column. */
    public Encoder frozenEncoder(Blueprint blueprint, List<Column> columns) {
        return new Encoder(
                blueprint.schema(),
                blueprint.cursor(),
                source.traits().multiValued(),
                growth(columns, blueprint.foreignColumns())::mayAdd);
    }

    /** @param columns the table's */
    public SchemaGrowth growth(List<Column> columns, boolean foreignColumns) {
        return new SchemaGrowth(
                table.fit(columns),
                Suppliers.memoize(source::declaredTypes),
                source.traits().multiValued(),
                foreignColumns,
                events::warn);
    }
}
