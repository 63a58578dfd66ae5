package dev.tidemark.internal.export.load;

import com.google.common.collect.Lists;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.export.stage.BatchProgress;
import dev.tidemark.internal.export.stage.StagedFile;
import dev.tidemark.internal.export.stage.WorkFolder;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.spi.warehouse.LoadOutcome;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.support.Retries;
import dev.tidemark.internal.support.RunIds;
import dev.tidemark.internal.table.StagingColumns;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A table with a fresh name that takes a run's files, each exactly once. Used by one thread at a time. */
final class StagingTable {
    private static final int ATTEMPTS = 4;

    private final Store store;
    private final BatchProgress progress;
    private final Warehouse warehouse;
    private final TableName name;
    private final Set<StagedFile> loaded = new HashSet<>();
    private List<Column> columns;
    private int jobs;
    private long nextJobNanos = System.nanoTime();

    /** Creates the table. */
    StagingTable(Warehouse warehouse, WorkFolder folder, List<Column> columns, BatchProgress progress) {
        this.warehouse = warehouse;
        this.store = folder.store();
        this.progress = progress;
        this.columns = columns;
        this.name = warehouse.work(Warehouse.STAGING_PREFIX + RunIds.next());
        folder.note(name);
        warehouse.createStaging(name, columns);
    }

    TableName name() {
        return name;
    }

    boolean has(StagedFile file) {
        return loaded.contains(file);
    }

    /** False if it holds a file that no longer counts, or if adding columns cannot make it what is wanted. */
    boolean adaptTo(List<Column> wanted, List<StagedFile> files) {
        List<Column> grown = Column.union(columns, wanted);
        if (!new HashSet<>(files).containsAll(loaded) || !StagingColumns.assignable(wanted, grown)) {
            return false;
        }
        if (!grown.equals(columns)) {
            warehouse.addColumns(name, wanted);
            columns = grown;
        }
        return true;
    }

    /** Waits until another job keeps within the table's quota. */
    void awaitTurn() {
        Retries.pause(Duration.ofNanos(Math.max(0, nextJobNanos - System.nanoTime())));
    }

    void load(List<StagedFile> files) {
        List<Integer> batches = files.stream()
                .map(StagedFile::batch)
                .filter(progress::isPlanned)
                .distinct()
                .sorted()
                .toList();
        long rows = files.stream().mapToLong(StagedFile::rows).sum();
        long bytes = files.stream().mapToLong(StagedFile::bytes).sum();
        String id = nextJob();
        for (int attempt = 1; ; attempt++) {
            report(id, RunEvent.JobState.RUNNING, batches, rows, bytes);
            LoadOutcome outcome = warehouse.load(id, name, columns, store, Lists.transform(files, StagedFile::name));
            if (outcome instanceof LoadOutcome.Loaded) {
                report(id, RunEvent.JobState.LOADED, batches, rows, bytes);
                loaded.addAll(files);
                return;
            }
            TidemarkException cause = outcome instanceof LoadOutcome.Failed failed
                    ? failed.cause()
                    : ((LoadOutcome.Unknown) outcome).cause();
            boolean last = attempt == ATTEMPTS || cause.kind() != TidemarkException.Kind.PASSING;
            if (last || outcome instanceof LoadOutcome.Failed) {
                report(id, RunEvent.JobState.FAILED, batches, rows, bytes);
            }
            if (last) {
                throw cause;
            }
            Duration delay = warehouse.loadGap(jobs).multipliedBy(1L << attempt);
            progress.events().retrying(cause.problem(), attempt, delay);
            Retries.pause(delay);
            // A job that may yet finish keeps its id, or its rows could arrive twice.
            id = outcome instanceof LoadOutcome.Failed ? nextJob() : id;
        }
    }

    private String nextJob() {
        jobs++;
        nextJobNanos = System.nanoTime() + warehouse.loadGap(jobs).toNanos();
        return "tidemark_" + name.table().substring(Warehouse.STAGING_PREFIX.length()) + "_" + jobs;
    }

    private void report(String id, RunEvent.JobState state, List<Integer> batches, long rows, long bytes) {
        progress.events()
                .send(new RunEvent.JobChanged(
                        id, state, batches, rows, bytes, warehouse.link(id).orElse(null)));
    }
}
