package dev.tidemark.internal.export.plan;

import com.google.common.base.Suppliers;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.RunOptions;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.export.convert.Conversion;
import dev.tidemark.internal.schema.Changelog;
import dev.tidemark.internal.schema.RowMaker;
import dev.tidemark.internal.settings.CursorSettings;
import dev.tidemark.internal.spi.source.Batch;
import dev.tidemark.internal.spi.source.Inquiry;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Snapshot;
import dev.tidemark.internal.spi.source.SnapshotLostException;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.spi.source.Survey;
import dev.tidemark.internal.support.Words;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.TableDocuments;
import dev.tidemark.internal.table.state.Coverage;
import dev.tidemark.internal.table.state.Fingerprint;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** All of a source's documents, under the keys that a run would give them, for work that stages none. */
public final class WholeSource {
    private final ManagedTable table;
    private final Source source;
    private final Conversion conversion;
    private final Baseline baseline;
    private final @Nullable Cursor cursor;
    private final RowMaker maker;
    private final Supplier<Scan> scan = Suppliers.memoize(this::scan);

    public WholeSource(ManagedTable table, Source source, Conversion conversion, Baseline baseline) {
        this.table = table;
        this.source = source;
        this.conversion = conversion;
        this.baseline = baseline;
        CursorSettings settings = table.export().cursor();
        Fingerprint filledBy = baseline.state().export();
        CursorKind kind = filledBy == null ? null : filledBy.cursorKind();
        this.cursor = settings == null || kind == null ? null : new Cursor(settings.field(), kind);
        this.maker = conversion.rowMaker(cursor);
    }

    public RowMaker maker() {
        return maker;
    }

    public Survey survey(int sampleSize) {
        return source.survey(scan.get(), sampleSize, baseline.now());
    }

    public Sampler.Sample sample(int size) {
        return new Sampler(source, conversion, scan.get(), Changelog.Operation.IMPORT, baseline.now()).take(size);
    }

    /** What the source would bill for {@link #read}. */
    public long reads() {
        return table.export().source().pricePerRead() == 0
                ? 0
                : source.readsFor(scan.get(), survey(1).documents());
    }

    public void read(Consumer<Document> sink) {
        List<Batch> batches = source.split(scan.get(), survey(1), 1);
        Snapshot snapshot = source.open(null, table.warehouse().now());
        try {
            batches.forEach(batch -> source.read(scan.get(), batch, snapshot, sink));
        } catch (SnapshotLostException e) {
            throw CommonCode.TIMED_OUT.unavailable(
                    "The source could not be read in one piece: " + Words.sentence(e.getMessage()), "Try again.", e);
        } finally {
            source.release(snapshot);
        }
    }

    private Scan scan() {
        Fingerprint filledBy = baseline.filledBy();
        Start start = new Start(
                Inquiry.Reach.WHOLE,
                new Scan(cursor, null, true, null),
                null,
                0,
                null,
                null,
                null,
                Coverage.EVERYTHING,
                false);
        return source.tracker()
                .scan(
                        start.inquiry(table.export(), baseline, RunOptions.DEFAULT),
                        new TableDocuments(
                                table, baseline, cursor, filledBy == null ? null : filledBy.adoption(), null, maker));
    }
}
