package dev.tidemark.internal.export;

import dev.tidemark.api.RunEvent;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.schema.Changelog;
import dev.tidemark.internal.schema.Encoder;
import dev.tidemark.internal.schema.Row;
import dev.tidemark.internal.schema.RowMaker;
import dev.tidemark.internal.spi.source.Snapshot;
import dev.tidemark.internal.support.Events;
import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Turns the documents of one batch into staged files, holding one row at a time, or one request of a transform. */
final class BatchWriter implements AutoCloseable {
    private static final long REPORT_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
    private static final int ORDER_BITS = 40;

    private final Events events;
    private final Plan plan;
    private final int number;
    private final RowMaker maker;
    private final Rewriter rewriter;
    private final Encoder encoder;
    private final RollingFiles files;
    private final RollingFiles spill;
    private long documents;
    private long rows;
    private long bytes;
    private long reported = System.nanoTime();
    private @Nullable Instant firstRead;
    private @Nullable Instant lastRead;

    BatchWriter(Session session, Plan plan, WorkFolder folder, int number, Predicate<FieldPath> mayAdd) {
        this.events = session.events();
        this.plan = plan;
        this.number = number;
        this.maker = session.rowMaker(plan.scan().cursor());
        this.rewriter = new Rewriter(session, maker, this::stage);
        this.encoder = session.encoder(plan.schema(), plan.scan().cursor(), mayAdd);
        this.files = new RollingFiles(session, folder, "rows", number);
        this.spill = new RollingFiles(session, folder, "spill", number);
    }

    void write(Document document) {
        write(document, plan.operation());
    }

    void write(Document document, Changelog.Operation operation) {
        if (Thread.currentThread().isInterrupted()) {
            throw TidemarkException.stopped();
        }
        events.documentRead();
        long order = ((long) number << ORDER_BITS) + documents;
        Row row =
                operation == Changelog.Operation.DELETE ? maker.tombstone(document, order) : maker.row(document, order);
        if (!plan.scan().holds(row.cursor())) {
            return;
        }
        documents++;
        if (plan.purpose() == Purpose.VERIFY) {
            stage(row.withoutFields());
        } else {
            rewriter.add(document, row, operation);
        }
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
            events.send(new RunEvent.BatchChanged(number, RunEvent.BatchStage.READING, rows, bytes));
        }
    }

    Manifest finish(Snapshot snapshot) {
        rewriter.finish();
        return new Manifest(
                Manifest.FORMAT,
                number,
                snapshot,
                files.finish(),
                spill.finish(),
                firstRead,
                lastRead,
                encoder.findings());
    }

    @Override
    public void close() {
        files.close();
        spill.close();
    }
}
