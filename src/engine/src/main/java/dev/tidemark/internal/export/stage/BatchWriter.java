package dev.tidemark.internal.export.stage;

import static java.util.Objects.requireNonNullElse;

import dev.tidemark.api.RunEvent;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.export.convert.Rewriter;
import dev.tidemark.internal.schema.Changelog;
import dev.tidemark.internal.schema.Encoder;
import dev.tidemark.internal.schema.Row;
import dev.tidemark.internal.schema.RowMaker;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Snapshot;
import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Turns the documents of one batch into staged files, holding one row at a time, or one request of a transform. */
public final class BatchWriter implements AutoCloseable {
    private static final long REPORT_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
    private static final int ORDER_BITS = 40;

    private final BatchProgress progress;
    private final int number;
    private final Scan bounds;
    private final boolean withFields;
    private final RowMaker maker;
    private final Rewriter rewriter;
    private final Encoder encoder;
    private final RollingFiles files;
    private final RollingFiles spill;

    private long documents;
    private long rows;
    private long bytes;
    private long reported = System.nanoTime();
    private long leastCursor = Long.MAX_VALUE;
    private @Nullable Instant firstRead;
    private @Nullable Instant lastRead;

    BatchWriter(Stager stager, int number, Scan bounds) {
        this.progress = stager.progress();
        this.number = number;
        this.bounds = bounds;
        this.withFields = stager.withFields();
        this.maker = stager.conversion().rowMaker(stager.blueprint().cursor());
        this.rewriter = stager.conversion().rewriter(maker, this::stage);
        this.encoder = stager.conversion().frozenEncoder(stager.blueprint(), stager.table());
        this.files = stager.folder().files("rows", number);
        this.spill = stager.folder().files("spill", number);
    }

    public void write(Document document, Changelog.Operation operation) {
        long order = nextOrder();
        progress.events().documentRead();
        Row row =
                operation == Changelog.Operation.DELETE ? maker.tombstone(document, order) : maker.row(document, order);
        if (!bounds.holds(row.cursor())) {
            return;
        }
        leastCursor = Math.min(leastCursor, requireNonNullElse(row.cursor(), Long.MIN_VALUE));
        if (withFields) {
            rewriter.add(document, row, operation);
        } else {
            stage(row.withoutFields());
        }
    }

    /** Stages only that the document exists, which a negative order tells. */
    public void list(Document document) {
        stage(maker.nameOnly(document, -nextOrder()));
    }

    public Manifest finish(Snapshot snapshot) {
        rewriter.finish();
        return new Manifest(
                Manifest.FORMAT,
                number,
                snapshot,
                files.finish(),
                spill.finish(),
                firstRead,
                lastRead,
                leastCursor == Long.MIN_VALUE ? null : leastCursor,
                encoder.findings());
    }

    @Override
    public void close() {
        files.close();
        spill.close();
    }

    private long nextOrder() {
        if (Thread.currentThread().isInterrupted()) {
            throw TidemarkException.stopped();
        }
        return ((long) number << ORDER_BITS) + documents++;
    }

    private void stage(Row row) {
        ByteArrayOutputStream encoded = encoder.encode(row);
        ByteArrayOutputStream line = encoded != null ? encoded : Spill.line(row);
        (encoded != null ? files : spill).write(line);
        rows++;
        bytes += line.size();
        firstRead = firstRead == null || row.readAt().isBefore(firstRead) ? row.readAt() : firstRead;
        lastRead = lastRead == null || row.readAt().isAfter(lastRead) ? row.readAt() : lastRead;
        if (System.nanoTime() - reported > REPORT_NANOS) {
            reported = System.nanoTime();
            progress.report(number, RunEvent.BatchStage.READING, rows, bytes);
        }
    }
}
