package dev.tidemark.internal.export.stage;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.Maps;
import dev.tidemark.api.Code;
import dev.tidemark.api.RunEvent;
import dev.tidemark.internal.spi.source.Batch;
import dev.tidemark.internal.spi.source.Snapshot;
import dev.tidemark.internal.spi.source.SnapshotLostException;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.support.Words;
import dev.tidemark.internal.support.Workers;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the batches that are not staged yet, several at a time, and keeps their snapshot open until it is released. */
public final class BatchReader {
    /** An export that is sized for a cluster can still be finished by one machine. */
    public static final int MOST_OWN_READERS = 64;

    private static final int MOST_SNAPSHOTS = 5;

    /** Stages one batch, here or elsewhere. */
    public interface Worker {
        /** @throws SnapshotLostException as {@link Source#read} does */
        Manifest stage(int number, Snapshot snapshot);
    }

    private enum ReadCode implements Code {
        SNAPSHOT_LOST
    }

    private final Source source;
    private final List<Batch> batches;
    private final Supplier<Instant> clock;
    private final BatchProgress progress;
    private final List<Manifest> manifests = Collections.synchronizedList(new ArrayList<>());
    private volatile @Nullable SnapshotLostException lost;
    private @Nullable Snapshot open;

    /**
     * @param earlier what an interrupted run has staged
     * @param clock dates a snapshot
     */
    public BatchReader(
            Source source,
            List<Batch> batches,
            List<Manifest> earlier,
            Supplier<Instant> clock,
            BatchProgress progress) {
        this.source = source;
        this.batches = batches;
        this.clock = clock;
        this.progress = progress;
        manifests.addAll(earlier);
    }

    /**
     * A run that fails or is stopped here leaves its snapshot open, for a resume to go on with.
     *
     * @return one manifest for each batch, in order
     */
    public List<Manifest> finish(Worker worker, int readers, Consumer<Manifest> onStaged) {
        Consumer<Manifest> announce = manifest -> {
            progress.report(manifest, RunEvent.BatchStage.STAGED);
            onStaged.accept(manifest);
        };
        NavigableMap<Integer, Manifest> whole = staged(null);
        whole.values().forEach(announce);
        for (int round = 1; whole.size() < batches.size(); round++) {
            renewAfterLoss(round);
            Snapshot snapshot = snapshot();
            Map<Integer, Manifest> staged = staged(snapshot);
            Maps.difference(staged, whole).entriesOnlyOnLeft().values().forEach(announce);
            List<Integer> numbers = IntStream.rangeClosed(1, batches.size())
                    .boxed()
                    .filter(number -> !staged.containsKey(number))
                    .toList();
            Workers.map(
                    "reader",
                    readers,
                    numbers,
                    number -> lost == null
                            && progress.events().forBatch(number, () -> read(worker, number, snapshot, announce)));
            whole = staged(null);
        }
        return List.copyOf(whole.values());
    }

    /** The one that the batches were read under, if it is still to be had, or else a new one. */
    public Snapshot snapshot() {
        if (open == null) {
            open = source.open(lastSnapshot().orElse(null), clock.get());
        }
        return open;
    }

    public Optional<Snapshot> lastSnapshot() {
        return List.copyOf(manifests).stream().map(Manifest::snapshot).max(Comparator.comparing(Snapshot::openedAt));
    }

    public void release() {
        if (open != null) {
            source.release(open);
            open = null;
        }
    }

    private void renewAfterLoss(int round) {
        SnapshotLostException cause = lost;
        if (cause == null) {
            return;
        }
        release();
        if (round > MOST_SNAPSHOTS) {
            throw ReadCode.SNAPSHOT_LOST.unavailable(
                    "The source could not be read in one piece, " + MOST_SNAPSHOTS + " times in a row: "
                            + Words.sentence(cause.getMessage()),
                    "Run the export again when the source is calmer; finished batches are kept.",
                    cause);
        }
        progress.events().retrying(Words.sentence(cause.getMessage()), round - 1, Duration.ZERO);
        lost = null;
        open = source.open(null, clock.get());
    }

    private boolean read(Worker worker, int number, Snapshot snapshot, Consumer<Manifest> announce) {
        progress.report(number, RunEvent.BatchStage.READING, 0, 0);
        try {
            Manifest manifest = worker.stage(number, snapshot);
            manifests.add(manifest);
            announce.accept(manifest);
            return true;
        } catch (SnapshotLostException e) {
            lost = e;
            progress.report(number, RunEvent.BatchStage.WAITING, 0, 0);
            return false;
        }
    }

    /** The batches of a group count if one snapshot gave them all, or if theirs is still open to give the rest. */
    private NavigableMap<Integer, Manifest> staged(@Nullable Snapshot alive) {
        Map<String, Long> sizes = batches.stream()
                .map(Batch::group)
                .filter(Objects::nonNull)
                .collect(groupingBy(group -> group, counting()));
        NavigableMap<Integer, Manifest> staged = new TreeMap<>();
        Map<String, Map<String, Map<Integer, Manifest>>> byGroupAndSnapshot = new HashMap<>();
        for (Manifest manifest : List.copyOf(manifests)) {
            String group = batches.get(manifest.batch() - 1).group();
            Map<Integer, Manifest> place = group == null
                    ? staged
                    : byGroupAndSnapshot
                            .computeIfAbsent(group, unused -> new TreeMap<>())
                            .computeIfAbsent(manifest.snapshot().id(), unused -> new HashMap<>());
            place.put(manifest.batch(), manifest);
        }
        byGroupAndSnapshot.forEach((group, bySnapshot) -> bySnapshot.values().stream()
                .filter(found -> found.size() == requireNonNull(sizes.get(group)))
                .findFirst()
                .or(() -> Optional.ofNullable(alive == null ? null : bySnapshot.get(alive.id())))
                .ifPresent(staged::putAll));
        return staged;
    }
}
