package dev.tidemark.internal.export.reconcile;

import com.google.common.collect.Comparators;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.export.load.Loaded;
import dev.tidemark.internal.export.load.Transfer;
import dev.tidemark.internal.export.plan.Plan;
import dev.tidemark.internal.export.stage.BatchReader;
import dev.tidemark.internal.export.stage.BatchWriter;
import dev.tidemark.internal.export.stage.Manifest;
import dev.tidemark.internal.export.stage.Stager;
import dev.tidemark.internal.spi.source.Extent;
import dev.tidemark.internal.spi.source.Position;
import dev.tidemark.internal.spi.source.Reconciliation;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Snapshot;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.support.MemoryBudget;
import dev.tidemark.internal.support.Workers;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.TableDocuments;
import dev.tidemark.internal.table.sql.Absence;
import dev.tidemark.internal.table.state.Checkpoint;
import dev.tidemark.internal.table.state.State;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lets a tracker add to a run after its planned batches, and keeps what it proves. */
public final class Reconciler extends TableDocuments implements Reconciliation {
    private static final Logger LOG = LoggerFactory.getLogger(Reconciler.class);

    private final ManagedTable table;
    private final Baseline baseline;
    private final Plan plan;
    private final Stager stager;
    private final Transfer transfer;
    private final List<Manifest> manifests;
    private final Snapshot snapshot;
    private final Instant readFrom;
    private final List<Extent> complete = new ArrayList<>();
    private final List<Absence.Copies> copies = new ArrayList<>();
    private Position remembered = Position.NONE;
    private int lastBatch;
    private long listed;
    private @Nullable Loaded loaded;

    /** @param planned the manifests of the plan's batches, which the transfer has been offered */
    public Reconciler(
            ManagedTable table,
            Baseline baseline,
            Plan plan,
            Stager stager,
            Transfer transfer,
            List<Manifest> planned,
            Snapshot snapshot) {
        super(
                table,
                baseline,
                plan.scan().cursor(),
                plan.export().adoption(),
                plan.start().origin(),
                stager.conversion().rowMaker(plan.scan().cursor()));
        this.table = table;
        this.baseline = baseline;
        this.plan = plan;
        this.stager = stager;
        this.transfer = transfer;
        this.manifests = new ArrayList<>(planned);
        this.snapshot = snapshot;
        this.lastBatch = plan.batches().size();
        // A batch that found nothing has no read time, and a document can be created in its range just after.
        this.readFrom = baseline.state()
                .afterLastRead(Stream.concat(
                                Stream.ofNullable(plan.scan().asOf()),
                                planned.stream().map(Manifest::firstRead))
                        .filter(Objects::nonNull)
                        .min(Instant::compareTo)
                        .orElse(plan.madeAt()));
    }

    @Override
    public void stage(List<Reading> readings) {
        add(readings, writer -> document -> writer.write(document, plan.operation()));
    }

    @Override
    public void list(List<Reading> readings) {
        listed += add(readings, writer -> writer::list);
    }

    @Override
    public void complete(List<Extent> extents) {
        if (hasRows() && !extents.isEmpty()) {
            complete.addAll(extents);
            forgetCount();
        }
    }

    @Override
    public List<String> wouldEnd(Extent extent, int limit) {
        return goneSupposing(new Absence(List.of(extent), List.of(), readFrom, listed > 0), limit);
    }

    @Override
    public Map<String, Long> recount(Map<String, Long> remembered) {
        State state = baseline.state();
        // A follower may write at any time, and other settings may count other documents.
        boolean holds = baseline.isAsCheckpointed() && state.following() == null && plan.goesOnFrom(state);
        return recount(holds ? baseline.checkpoint().totals() : null, remembered);
    }

    @Override
    public int roomFor(List<Extent> extents) {
        List<Extent> all = Stream.concat(complete.stream(), extents.stream()).toList();
        return Math.max(0, extents().fitting(all) - complete.size());
    }

    @Override
    public void supersede(Extent where, Extent originals) {
        copies.add(new Absence.Copies(where, originals));
        forgetCount();
    }

    @Override
    public void remember(Position parts) {
        remembered = remembered.with(parts);
        Checkpoint last = baseline.checkpoint();
        try {
            if (baseline.filledBy() != null) {
                table.state().note(baseline.state(), last.with(last.position().with(remembered)));
            }
        } catch (TidemarkException e) {
            if (e.kind() == TidemarkException.Kind.STOPPED) {
                throw e;
            }
            LOG.debug("What was spent is saved with the publish only", e);
        }
    }

    @Override
    public Events events() {
        return stager.progress().events();
    }

    /** The position as it was, with what has been spent since. */
    public Position oldPosition() {
        return baseline.checkpoint().position().with(remembered);
    }

    /** Listed names included. */
    public long stagedRows() {
        return manifests.stream().mapToLong(Manifest::rows).sum();
    }

    /** Whether only the plan's batches were staged, so that no document was read twice. */
    public boolean stagedOnlyThePlan() {
        return manifests.stream()
                .allMatch(manifest -> manifest.batch() <= plan.batches().size() || manifest.rows() == 0);
    }

    /** Makes a staging table even for no rows. */
    public Loaded loaded() {
        if (loaded == null) {
            events().stage(RunEvent.Stage.LOADING);
            loaded = transfer.load(
                    manifests,
                    stager.withFields() && plan.hadRows() && baseline.state().following() != null);
        }
        return loaded;
    }

    /** The latest read, of this run or an earlier one. */
    public Instant readUntil() {
        return manifests.stream()
                .map(Manifest::lastRead)
                .filter(Objects::nonNull)
                .reduce(readFrom, Comparators::max);
    }

    /** Empty unless every staged document has a cursor. */
    public Optional<Long> leastCursor() {
        return manifests.stream().anyMatch(manifest -> manifest.leastCursor() == null)
                ? Optional.empty()
                : manifests.stream()
                        .map(Manifest::leastCursor)
                        .min(Long::compare)
                        .filter(least -> least != Long.MAX_VALUE);
    }

    @Override
    public long stagedDocuments() {
        return stagedRows() - listed;
    }

    /** Names that cannot be matched with rows spare none, so they must not be allowed to prove anything. */
    @Override
    public Absence absence() {
        return new Absence(
                listed > 0 && !canList() ? List.of() : List.copyOf(complete),
                List.copyOf(copies),
                readFrom,
                listed > 0);
    }

    @Override
    protected boolean stagesAll() {
        return plan.scan().whole();
    }

    @Override
    protected @Nullable TableName staging() {
        return stagedRows() == 0 ? null : loaded().table();
    }

    /** These batches are in no plan, so a resume finds them again instead of reading their manifests. */
    private long add(List<Reading> readings, Function<BatchWriter, Consumer<Document>> sink) {
        int first = lastBatch + 1;
        lastBatch += readings.size();
        Scan bounds = new Scan(plan.scan().cursor(), plan.start().origin(), false, null);
        int readers = Math.min(table.export().readers(), BatchReader.MOST_OWN_READERS);
        List<Manifest> added = MemoryBudget.OF_PROCESS.readingBriefly(
                Math.min(readers, readings.size()),
                () -> Workers.map(
                        "reader",
                        readers,
                        IntStream.range(0, readings.size()).boxed().toList(),
                        index -> {
                            try (BatchWriter writer = stager.open(first + index, bounds)) {
                                readings.get(index).read(sink.apply(writer));
                                return writer.finish(snapshot);
                            }
                        }));
        for (Manifest manifest : added) {
            if (manifest.rows() > 0) {
                manifests.add(manifest);
                transfer.offer(manifest);
                loaded = null;
                forgetCount();
            }
        }
        return added.stream().mapToLong(Manifest::rows).sum();
    }
}
