package dev.tidemark.internal.export;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.tidemark.api.RunEvent;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.spi.source.Batch;
import dev.tidemark.internal.spi.source.Snapshot;
import dev.tidemark.internal.spi.source.SnapshotLostException;
import dev.tidemark.internal.support.RemoteExecutor;
import dev.tidemark.internal.support.Words;
import dev.tidemark.internal.support.Workers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the batches that are not staged yet, several at a time. */
final class BatchReader {
    private static final int MOST_SNAPSHOTS = 5;

    /** An export that is sized for a cluster can still be finished by one machine. */
    private static final int MOST_OWN_READERS = 64;

    private final Session session;
    private final Baseline baseline;
    private final Plan plan;
    private final WorkFolder folder;
    private final @Nullable RemoteExecutor executor;
    private final Consumer<Manifest> onStaged;
    private final List<Manifest> manifests = Collections.synchronizedList(new ArrayList<>());
    private volatile @Nullable SnapshotLostException lost;

    BatchReader(
            Session session,
            Baseline baseline,
            Plan plan,
            WorkFolder folder,
            @Nullable RemoteExecutor executor,
            Consumer<Manifest> onStaged) {
        this.session = session;
        this.baseline = baseline;
        this.plan = plan;
        this.folder = folder;
        this.executor = executor;
        this.onStaged = onStaged;
    }

    /** @return one manifest for each batch, in order */
    List<Manifest> finish(List<Manifest> earlier) {
        manifests.addAll(earlier);
        Snapshot resumable = earlier.stream()
                .map(Manifest::snapshot)
                .max(Comparator.comparing(Snapshot::openedAt))
                .orElse(null);
        NavigableMap<Integer, Manifest> staged = staged(null);
        staged.values().forEach(this::announce);
        for (int round = 1; staged.size() < plan.batches().size(); round++) {
            if (round > MOST_SNAPSHOTS) {
                throw TidemarkException.unavailable(
                        "The source could not be read in one piece, " + MOST_SNAPSHOTS + " times in a row: "
                                + Words.sentence(requireNonNull(lost).getMessage()),
                        "Run the export again when the source is calmer; finished batches are kept.",
                        lost);
            } else if (lost != null) {
                session.events().retrying(Words.sentence(lost.getMessage()), round - 1, Duration.ZERO);
            }
            readUnder(
                    session.source()
                            .open(
                                    round == 1 ? resumable : null,
                                    baseline.state()
                                            .afterLastRead(session.warehouse().now())),
                    staged.keySet());
            staged = staged(null);
        }
        return List.copyOf(staged.values());
    }

    /** A run that fails or is stopped keeps its snapshot open, for a resume to go on with. */
    private void readUnder(Snapshot snapshot, Set<Integer> announced) {
        lost = null;
        Map<Integer, Manifest> staged = staged(snapshot);
        staged.values().stream()
                .filter(manifest -> !announced.contains(manifest.batch()))
                .forEach(this::announce);
        List<Integer> numbers = IntStream.rangeClosed(1, plan.batches().size())
                .boxed()
                .filter(number -> !staged.containsKey(number))
                .toList();
        Predicate<FieldPath> mayAdd = SchemaResolver.growth(session, baseline, plan.foreignColumns())::mayAdd;
        Workers.map(
                "reader",
                executor == null
                        ? Math.min(session.export().readers(), MOST_OWN_READERS)
                        : session.export().readers(),
                numbers,
                number -> lost == null && session.events().forBatch(number, () -> read(number, snapshot, mayAdd)));
        session.source().release(snapshot);
    }

    /** The same in the run's own process and in an executor's. */
    static Manifest stage(
            Session session, Plan plan, WorkFolder folder, int number, Snapshot snapshot, Predicate<FieldPath> mayAdd) {
        Batch batch = plan.batches().get(number - 1);
        try (BatchWriter writer = new BatchWriter(session, plan, folder, number, mayAdd)) {
            session.source().read(plan.scan(), new BatchSeal(session).open(batch), snapshot, writer::write);
            return folder.commit(writer.finish(snapshot), batch);
        }
    }

    private boolean read(int number, Snapshot snapshot, Predicate<FieldPath> mayAdd) {
        session.events().send(new RunEvent.BatchChanged(number, RunEvent.BatchStage.READING, 0, 0));
        try {
            Manifest manifest = executor == null
                    ? stage(session, plan, folder, number, snapshot, mayAdd)
                    : new BatchOrder(folder.name(""), number, snapshot, baseline.columns())
                            .giveTo(executor, session.events());
            manifests.add(manifest);
            announce(manifest);
            return true;
        } catch (SnapshotLostException e) {
            lost = e;
            session.events().send(new RunEvent.BatchChanged(number, RunEvent.BatchStage.WAITING, 0, 0));
            return false;
        }
    }

    private void announce(Manifest manifest) {
        session.events().send(manifest.event(RunEvent.BatchStage.STAGED));
        onStaged.accept(manifest);
    }

    /** The batches of a group count if one snapshot gave them all, or if theirs is still open to give the rest. */
    private NavigableMap<Integer, Manifest> staged(@Nullable Snapshot open) {
        Map<String, Long> sizes = plan.batches().stream()
                .map(Batch::group)
                .filter(Objects::nonNull)
                .collect(groupingBy(group -> group, counting()));
        NavigableMap<Integer, Manifest> staged = new TreeMap<>();
        Map<String, Map<String, Map<Integer, Manifest>>> byGroupAndSnapshot = new HashMap<>();
        for (Manifest manifest : List.copyOf(manifests)) {
            String group = plan.batches().get(manifest.batch() - 1).group();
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
                .or(() -> Optional.ofNullable(open == null ? null : bySnapshot.get(open.id())))
                .ifPresent(staged::putAll));
        return staged;
    }
}
