package dev.tidemark.internal.export.load;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.RunEvent;
import dev.tidemark.internal.export.stage.BatchProgress;
import dev.tidemark.internal.export.stage.Manifest;
import dev.tidemark.internal.export.stage.StagedFile;
import dev.tidemark.internal.export.stage.WorkFolder;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.support.Workers;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Loads staged files while reading goes on. One job runs at a time, and takes every file that is waiting. */
final class BackgroundLoader implements AutoCloseable {
    private static final int FILES_PER_JOB = 1_000;

    /** Before compression. Files from a local folder go up as one, and BigQuery takes no gzip file over 4 GB. */
    private static final long BYTES_PER_JOB = 3_500_000_000L;

    private final Warehouse warehouse;
    private final BatchProgress progress;
    private final WorkFolder folder;
    private final Workers worker = new Workers("loader", 1);
    private final Queue<StagedFile> waiting = new ConcurrentLinkedQueue<>();
    private final Map<Integer, Manifest> manifests = new ConcurrentHashMap<>();
    private volatile List<Column> columns;
    private volatile @Nullable RuntimeException failure;
    private @Nullable StagingTable table;

    BackgroundLoader(Warehouse warehouse, WorkFolder folder, List<Column> columns, BatchProgress progress) {
        this.warehouse = warehouse;
        this.progress = progress;
        this.folder = folder;
        this.columns = columns;
    }

    /** Returns at once, or throws what an earlier job ended with, so that the run does not read on in vain. */
    void offer(Manifest manifest) {
        throwFailure();
        manifests.put(manifest.batch(), manifest);
        waiting.addAll(manifest.files());
        Future<?> unused = worker.submit(() -> {
            try {
                return failure == null && loadWaiting();
            } catch (RuntimeException e) {
                failure = e;
                return false;
            }
        });
    }

    /** Loads are free, so a table that does not suit the settled schema is simply built anew from the files. */
    TableName finish(List<Column> settled, List<StagedFile> files) {
        waiting.clear();
        return Workers.await(worker.submit(() -> {
            throwFailure();
            if (table != null && !table.adaptTo(settled, files)) {
                warehouse.drop(table.name());
                table = null;
            }
            columns = settled;
            StagingTable complete = table();
            files.stream().filter(file -> !complete.has(file)).forEach(waiting::add);
            loadWaiting();
            new TreeMap<>(manifests)
                    .values()
                    .forEach(manifest -> progress.report(manifest, RunEvent.BatchStage.LOADED));
            return complete.name();
        }));
    }

    @Override
    public void close() {
        worker.close();
    }

    private boolean loadWaiting() {
        while (!waiting.isEmpty()) {
            table().awaitTurn();
            List<StagedFile> job = take();
            List<Manifest> batches = job.stream()
                    .map(StagedFile::batch)
                    .distinct()
                    .map(batch -> requireNonNull(manifests.get(batch)))
                    .toList();
            if (!job.isEmpty()) {
                batches.forEach(batch -> progress.report(batch, RunEvent.BatchStage.LOADING));
                table().load(job);
                batches.stream()
                        .filter(batch -> batch.everyFile().allMatch(table()::has))
                        .forEach(batch -> progress.report(batch, RunEvent.BatchStage.LOADED));
            }
        }
        return true;
    }

    private List<StagedFile> take() {
        Set<StagedFile> job = new LinkedHashSet<>();
        long bytes = 0;
        for (StagedFile file = waiting.peek(); file != null && job.size() < FILES_PER_JOB; file = waiting.peek()) {
            if (!job.isEmpty() && bytes + file.bytes() > BYTES_PER_JOB) {
                break;
            }
            waiting.remove(file);
            // A batch is offered again when its group has to be completed.
            bytes += !table().has(file) && job.add(file) ? file.bytes() : 0;
        }
        return List.copyOf(job);
    }

    private StagingTable table() {
        if (table == null) {
            table = new StagingTable(warehouse, folder, columns, progress);
        }
        return table;
    }

    private void throwFailure() {
        RuntimeException known = failure;
        if (known != null) {
            throw known;
        }
    }
}
