package dev.tidemark.internal.export.stage;

import dev.tidemark.api.RunEvent;
import dev.tidemark.internal.support.Events;

/**
 * Tells listeners of the batches that a plan announced. What is staged after those has no line of its own.
 *
 * @param planned how many there are
 */
public record BatchProgress(Events events, int planned) {
    public void report(int batch, RunEvent.BatchStage stage, long rows, long bytes) {
        if (isPlanned(batch)) {
            events.send(new RunEvent.BatchChanged(batch, stage, rows, bytes));
        }
    }

    public void report(Manifest manifest, RunEvent.BatchStage stage) {
        report(manifest.batch(), stage, manifest.rows(), manifest.bytes());
    }

    public boolean isPlanned(int batch) {
        return batch <= planned;
    }
}
