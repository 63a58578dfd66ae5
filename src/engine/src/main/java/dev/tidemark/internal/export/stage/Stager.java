package dev.tidemark.internal.export.stage;

import dev.tidemark.internal.export.convert.Conversion;
import dev.tidemark.internal.export.plan.BatchSeal;
import dev.tidemark.internal.export.plan.Plan;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.spi.source.Batch;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Snapshot;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.table.Blueprint;
import java.util.List;

/**
 * Makes the writers of one operation's batches.
 *
 * @param table the destination's columns, as the operation found them
 * @param withFields false to stage only what a comparison needs
 */
public record Stager(
        Conversion conversion,
        Blueprint blueprint,
        List<Column> table,
        boolean withFields,
        WorkFolder folder,
        BatchProgress progress) {
    /** @param bounds documents outside it are left out */
    public BatchWriter open(int number, Scan bounds) {
        return new BatchWriter(this, number, bounds);
    }

    /** Reads one of a plan's batches, the same in the run's own process and in an executor's. */
    public Manifest stage(Source source, Plan plan, BatchSeal seal, int number, Snapshot snapshot) {
        Batch batch = plan.batches().get(number - 1);
        try (BatchWriter writer = open(number, plan.scan())) {
            source.read(plan.scan(), seal.open(batch), snapshot, document -> writer.write(document, plan.operation()));
            return folder.commit(writer.finish(snapshot), batch);
        }
    }
}
