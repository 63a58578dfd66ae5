package dev.tidemark.internal.export.load;

import dev.tidemark.internal.export.convert.Conversion;
import dev.tidemark.internal.export.stage.Manifest;
import dev.tidemark.internal.export.stage.StagedFile;
import dev.tidemark.internal.export.stage.Stager;
import dev.tidemark.internal.export.stage.WorkFolder;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.Findings;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.Blueprint;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.StagingColumns;
import java.util.List;

/** Takes staged batches into a staging table as they come. More may follow a {@link #load}, which is then called again. */
public final class Transfer implements AutoCloseable {
    private final ManagedTable table;
    private final Baseline baseline;
    private final Conversion conversion;
    private final Blueprint blueprint;
    private final WorkFolder folder;
    private final BackgroundLoader loader;
    private final Recoder recoder;

    public Transfer(ManagedTable table, Baseline baseline, Stager stager) {
        this.table = table;
        this.baseline = baseline;
        this.conversion = stager.conversion();
        this.blueprint = stager.blueprint();
        this.folder = stager.folder();
        this.recoder = new Recoder(conversion, blueprint, folder);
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

        int threads = Math.min(table.export().readers(), Runtime.getRuntime().availableProcessors());
        List<StagedFile> files = recoder.filesUnder(schema, manifests, findings, threads);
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
                .joinedWith(table.knownColumns(present), findings.big())
                .orElseThrow(() -> {
                    folder.remove();
                    return LoadCode.COLUMNS_CLASH.unavailable(
                            "While the run was reading, a follower gave " + table.name()
                                    + " a column that the staged rows do not fit, so no row was written.",
                            "Run the export again.",
                            null);
                });
    }
}
