package dev.tidemark.internal.export;

import static java.util.stream.Collectors.toCollection;

import dev.tidemark.api.RunEvent;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.Findings;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.support.RemoteExecutor;
import dev.tidemark.internal.support.Workers;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a plan as far as the store, or as far as a staging table. */
public final class Pipeline {
    private final Session session;
    private final Baseline baseline;
    private final Plan plan;
    private final WorkFolder folder;
    private final @Nullable RemoteExecutor executor;

    public Pipeline(Session session, Baseline found, Plan plan) {
        this(session, found, plan, null);
    }

    Pipeline(Session session, Baseline found, Plan plan, @Nullable RemoteExecutor executor) {
        this.executor = executor;
        this.session = session;
        this.baseline = plan.meantFor(found);
        this.plan = plan;
        this.folder = new WorkArea(session).folder(plan);
    }

    public void announce(boolean resumed) {
        session.events()
                .send(new RunEvent.Planned(
                        resumed, plan.documents(), plan.describeBatches(), Prices.estimate(session, baseline, plan)));
    }

    /** @return the size of what is staged */
    long stage(List<Manifest> earlier) {
        return read(earlier, manifest -> {}).stream()
                .flatMap(Manifest::everyFile)
                .mapToLong(StagedFile::bytes)
                .sum();
    }

    public Loaded load() {
        return load(List.of());
    }

    Loaded load(List<Manifest> earlier) {
        return loadAll(onStaged -> read(earlier, onStaged));
    }

    /** For a batch that was staged by other means than reading the source. */
    Loaded load(Manifest staged) {
        return loadAll(onStaged -> {
            onStaged.accept(staged);
            return List.of(staged);
        });
    }

    private Loaded loadAll(Function<Consumer<Manifest>, List<Manifest>> staging) {
        try (BackgroundLoader loader =
                new BackgroundLoader(session, folder, StagingColumns.of(session, baseline, plan, plan.schema()))) {
            List<Manifest> manifests = staging.apply(loader::offer);
            session.events().stage(RunEvent.Stage.LOADING);
            Findings findings = Findings.none();
            manifests.forEach(manifest -> findings.merge(manifest.findings()));

            List<StagedFile> files = manifests.stream()
                    .flatMap(manifest -> manifest.files().stream())
                    .collect(toCollection(ArrayList::new));
            List<StagedFile> spill = manifests.stream()
                    .flatMap(manifest -> manifest.spill().stream())
                    .toList();
            boolean shared = baseline.state().following() != null
                    && plan.hadRows()
                    && (plan.purpose() == Purpose.FLUSH ? !spill.isEmpty() : plan.purpose() != Purpose.VERIFY);
            Baseline present = shared ? baseline.withPresentColumns(session.warehouse()) : baseline;
            SchemaResolver resolver = new SchemaResolver(session, present, plan);
            Schema schema = resolver.settle(shared ? joined(present, findings) : plan.schema(), findings);
            Workers.map(
                            "encoder",
                            Math.min(
                                    session.export().readers(),
                                    Runtime.getRuntime().availableProcessors()),
                            spill,
                            file -> resolver.encode(file, schema, folder, findings))
                    .forEach(files::addAll);
            findings.warnings().forEach(session.events()::warn);

            List<Column> columns = StagingColumns.of(session, present, plan, schema);
            // A batch that found nothing has no read time, and a document can be created in its range just after.
            Instant from = baseline.state()
                    .afterLastRead(Stream.concat(
                                    Stream.ofNullable(plan.sourceTime()),
                                    manifests.stream().map(Manifest::firstRead))
                            .filter(Objects::nonNull)
                            .min(Instant::compareTo)
                            .orElse(plan.madeAt()));
            Instant until = manifests.stream()
                    .map(Manifest::lastRead)
                    .filter(Objects::nonNull)
                    .filter(from::isBefore)
                    .max(Instant::compareTo)
                    .orElse(from);
            return new Loaded(
                    present,
                    loader.finish(columns, files),
                    columns,
                    schema,
                    files.stream().mapToLong(StagedFile::rows).sum(),
                    files.stream().mapToLong(StagedFile::bytes).sum(),
                    from,
                    until);
        }
    }

    /** A follower and a run both add columns, and neither waits for the other. */
    private Schema joined(Baseline present, Findings findings) {
        return plan.schema()
                .joinedWith(present.knownColumns(session), findings.big())
                .orElseThrow(() -> {
                    folder.remove();
                    return TidemarkException.unavailable(
                            "While the run was reading, a follower gave "
                                    + session.warehouse().target()
                                    + " a column that the staged rows do not fit, so no row was written.",
                            "Run the export again.",
                            null);
                });
    }

    private List<Manifest> read(List<Manifest> earlier, Consumer<Manifest> onStaged) {
        session.events().stage(RunEvent.Stage.READING);
        return new BatchReader(session, baseline, plan, folder, executor, onStaged).finish(earlier);
    }
}
