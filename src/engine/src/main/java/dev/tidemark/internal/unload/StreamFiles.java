package dev.tidemark.internal.unload;

import dev.tidemark.api.RunEvent;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.spi.result.ResultField;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes the rows of one stream into files, and starts another whenever one has its size. */
final class StreamFiles implements AutoCloseable {
    private static final long REPORT_NANOS = Duration.ofMillis(200).toNanos();
    private static final int ROWS_BETWEEN_LOOKS = 64;

    private final UnloadSession session;
    private final Unload.Encoding encoding;
    private final int number;
    private final String attempt;
    private final List<ResultField> fields;
    private final long bufferBytes;
    private final Consumer<UnloadManifest.File> onFinished;
    private final List<UnloadManifest.File> finished = new ArrayList<>();
    private @Nullable DataFile open;
    private long rows;
    private long finishedBytes;
    private long reported = System.nanoTime();

    /** @param attempt tells these files from those of other attempts at the stream; empty if there is only one */
    StreamFiles(
            UnloadSession session,
            int number,
            String attempt,
            List<ResultField> fields,
            Memory memory,
            Consumer<UnloadManifest.File> onFinished) {
        this.session = session;
        this.encoding = session.unload().target().encoding();
        this.number = number;
        this.attempt = attempt;
        this.fields = fields;
        // Parquet knows the size only of what it has compressed, so several row groups make a truer estimate.
        this.bufferBytes = Math.min(memory.rowGroupBytes(), encoding.fileBytes() / 2);
        this.onFinished = onFinished;
    }

    void write(@Nullable Object[] row) {
        DataFile file = open == null ? start() : open;
        file.write(row);
        if (++rows % ROWS_BETWEEN_LOOKS == 0) {
            look(file);
        }
        if (file.size() >= encoding.fileBytes()) {
            end(file);
        }
    }

    /** A stream without rows has no file, unless one was started for it. */
    DataFile start() {
        String name = String.format(
                Locale.ROOT,
                "%s%04d-%05d%s%s",
                Output.prefix(session.run()),
                number,
                finished.size() + 1,
                attempt,
                encoding.extension());
        DataFile file = new DataFile(session.folder(), name, encoding, fields, bufferBytes);
        open = file;
        return file;
    }

    List<UnloadManifest.File> finish() {
        if (open != null) {
            end(open);
        }
        return List.copyOf(finished);
    }

    @Override
    public void close() {
        if (open != null) {
            open.close();
        }
    }

    private void look(DataFile file) {
        if (Thread.currentThread().isInterrupted()) {
            throw TidemarkException.stopped();
        } else if (System.nanoTime() - reported > REPORT_NANOS) {
            reported = System.nanoTime();
            session.events()
                    .send(new RunEvent.BatchChanged(
                            number, RunEvent.BatchStage.READING, rows, finishedBytes + file.size()));
        }
    }

    private void end(DataFile file) {
        UnloadManifest.File whole = file.finish();
        file.close();
        open = null;
        finished.add(whole);
        finishedBytes += whole.bytes();
        onFinished.accept(whole);
    }
}
