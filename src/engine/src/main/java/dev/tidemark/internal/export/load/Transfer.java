package dev.tidemark.internal.export.load;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Remedy;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.export.convert.Conversion;
import dev.tidemark.internal.export.stage.Manifest;
import dev.tidemark.internal.export.stage.RollingFiles;
import dev.tidemark.internal.export.stage.Spill;
import dev.tidemark.internal.export.stage.StagedFile;
import dev.tidemark.internal.export.stage.Stager;
import dev.tidemark.internal.export.stage.WorkFolder;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.Encoder;
import dev.tidemark.internal.schema.Findings;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.support.Words;
import dev.tidemark.internal.support.Workers;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.Blueprint;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.StagingColumns;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.GZIPInputStream;

/** Takes staged batches into a staging table as they come. More may follow a {@link #load}, which is then called again. */
public final class Transfer implements AutoCloseable {
    private record Encoded(List<StagedFile> files, Findings findings) {}

    private final ManagedTable table;
    private final Baseline baseline;
    private final Conversion conversion;
    private final Blueprint blueprint;
    private final WorkFolder folder;
    private final BackgroundLoader loader;
    private final Map<Map.Entry<StagedFile, Schema>, Encoded> encoded = new ConcurrentHashMap<>();

    public Transfer(ManagedTable table, Baseline baseline, Stager stager) {
        this.table = table;
        this.baseline = baseline;
        this.conversion = stager.conversion();
        this.blueprint = stager.blueprint();
        this.folder = stager.folder();
        this.loader = new BackgroundLoader(
                table.warehouse(), folder, columns(baseline, blueprint.schema()), stager.progress());
    }

    /** Starts loading a batch, and returns at once. */
    public void offer(Manifest manifest) {
        loader.offer(manifest);
    }

    /**
     * Resolves the schema, encodes the rows that waited for it, and loads whatever is not loaded yet.
     *
     * @param manifests those that count, each of which was offered
     * @param shared someone else may have added columns since the baseline was read
     */
    public Loaded load(List<Manifest> manifests, boolean shared) {
        Findings findings = Findings.none();
        manifests.forEach(manifest -> findings.merge(manifest.findings()));
        Baseline present = shared ? table.withPresentColumns(baseline) : baseline;
        Schema schema = new SchemaResolver(table, conversion, present, blueprint)
                .resolve(shared ? joined(present, findings) : blueprint.schema(), findings);

        List<StagedFile> files = manifests.stream()
                .flatMap(manifest -> manifest.files().stream())
                .collect(toCollection(ArrayList::new));
        List<StagedFile> spill = manifests.stream()
                .flatMap(manifest -> manifest.spill().stream())
                .toList();
        int threads = Math.min(table.export().readers(), Runtime.getRuntime().availableProcessors());
        for (Encoded waited : Workers.map("encoder", threads, spill, file -> encodedUnder(schema, file))) {
            files.addAll(waited.files);
            findings.merge(waited.findings);
        }
        List<Column> columns = columns(present, schema);
        return new Loaded(
                present,
                loader.finish(columns, files),
                columns,
                schema,
                files.stream().mapToLong(StagedFile::rows).sum(),
                files.stream().mapToLong(StagedFile::bytes).sum(),
                findings);
    }

    @Override
    public void close() {
        loader.close();
    }

    private List<Column> columns(Baseline found, Schema schema) {
        return StagingColumns.of(table.warehouse().dialect(), found, blueprint.cursor(), schema);
    }

    /** A follower and a run both add columns, and neither waits for the other. */
    private Schema joined(Baseline present, Findings findings) {
        return blueprint
                .schema()
                .joinedWith(table.knownColumns(present, Events.unheard()), findings.big())
                .orElseThrow(() -> {
                    folder.remove();
                    return LoadCode.COLUMNS_CLASH.unavailable(
                            "While the run was reading, a follower gave " + table.name()
                                    + " a column that the staged rows do not fit, so no row was written.",
                            "Run the export again.",
                            null);
                });
    }

    private Encoded encodedUnder(Schema schema, StagedFile spill) {
        Map.Entry<StagedFile, Schema> key = Map.entry(spill, schema);
        Encoded known = encoded.get(key);
        if (known == null) {
            known = encode(spill, schema);
            encoded.put(key, known);
        }
        return known;
    }

    private Encoded encode(StagedFile spill, Schema schema) {
        Encoder encoder = conversion.finalEncoder(schema, blueprint.cursor());
        try (InputStream in = new GZIPInputStream(folder.store().open(spill.name()), 1 << 16);
                RollingFiles files = folder.files("rows", spill.batch())) {
            Spill.read(in, row -> {
                if (Thread.currentThread().isInterrupted()) {
                    throw TidemarkException.stopped();
                }
                files.write(requireNonNull(encoder.encode(row)));
            });
            return new Encoded(files.finish(), encoder.findings());
        } catch (IOException e) {
            throw CommonCode.STAGING_DAMAGED
                    .unavailable(
                            folder.store().locate(spill.name()) + " could not be read: "
                                    + Words.sentence(e.getMessage()),
                            "Run the export again; if that fails too, restart it.",
                            e)
                    .offering(Remedy.RESTART);
        }
    }
}
