package dev.tidemark.internal.connector.bigquery;

import dev.tidemark.api.TidemarkException.Kind;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.spi.warehouse.LoadOutcome;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.support.Workers;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;

/**
 * Spreads a large upload over several jobs. A job takes one upload, and BigQuery reads one gzip file with one worker, while
 * the files of a bucket are read side by side anyway.
 */
final class ParallelLoads {
    static final long PART_BYTES = 64 << 20;

    /** A table takes 5 updates in 10 seconds. */
    private static final int MOST_PARTS = 4;

    /** What the gaps between loads leave of a table's 1,500 a day, less some for retries. */
    private static final int SPARE_JOBS = 100;

    private final Loads loads;
    private final long partBytes;
    private final Semaphore spareJobs = new Semaphore(SPARE_JOBS);
    private final Map<String, List<Part>> unsettled = new ConcurrentHashMap<>();

    ParallelLoads(Loads loads, long partBytes) {
        this.loads = loads;
        this.partBytes = partBytes;
    }

    LoadOutcome load(String id, TableName table, Store store, List<String> files) {
        List<Part> parts = unsettled.computeIfAbsent(id, unused -> split(id, store, files));
        LoadOutcome outcome = parts.size() == 1
                ? loads.load(id, table, store, files)
                : combined(Workers.map("upload", parts.size(), parts, part -> part.load(table, store)));
        if (!(outcome instanceof LoadOutcome.Unknown)) {
            unsettled.remove(id);
        }
        return outcome;
    }

    private List<Part> split(String id, Store store, List<String> files) {
        long bytes = files.stream()
                .map(store::locate)
                .filter(uri -> "file".equals(uri.getScheme()))
                .mapToLong(uri -> Path.of(uri).toFile().length())
                .sum();
        int wanted = (int) Math.min(bytes / partBytes, Math.min(MOST_PARTS, files.size()));
        if (wanted < 2 || !spareJobs.tryAcquire(wanted - 1)) {
            return List.of(new Part(id, files));
        }
        // The first keeps the id, under which the load is shown to the user.
        return IntStream.range(0, wanted)
                .mapToObj(i -> new Part(
                        i == 0 ? id : id + "_part" + (i + 1),
                        files.subList(i * files.size() / wanted, (i + 1) * files.size() / wanted)))
                .toList();
    }

    private static LoadOutcome combined(List<LoadOutcome> outcomes) {
        long rows = 0;
        Optional<LoadOutcome> open = Optional.empty();
        for (LoadOutcome outcome : outcomes) {
            if (outcome instanceof LoadOutcome.Loaded loaded) {
                rows += loaded.rows();
            } else if (outcome instanceof LoadOutcome.Failed failed
                    && failed.cause().kind() != Kind.PASSING) {
                return failed;
            } else {
                // Under a new id the other parts would be loaded twice, so the caller has to come back with this one.
                open = Optional.of(
                        outcome instanceof LoadOutcome.Failed failed
                                ? new LoadOutcome.Unknown(failed.cause())
                                : outcome);
            }
        }
        return open.orElse(new LoadOutcome.Loaded(rows));
    }

    private final class Part {
        private final String id;
        private final List<String> files;
        private int failures;

        Part(String id, List<String> files) {
            this.id = id;
            this.files = List.copyOf(files);
        }

        /** Attaches to its last job, unless that is known to have failed. */
        LoadOutcome load(TableName table, Store store) {
            LoadOutcome outcome = loads.load(failures == 0 ? id : id + "_retry" + failures, table, store, files);
            if (outcome instanceof LoadOutcome.Failed) {
                failures++;
            }
            return outcome;
        }
    }
}
