package dev.tidemark.internal.export;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.export.plan.Plan;
import dev.tidemark.internal.export.stage.BatchProgress;
import dev.tidemark.internal.export.stage.Manifest;
import dev.tidemark.internal.export.stage.Stager;
import dev.tidemark.internal.export.stage.WorkFolder;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.spi.source.Snapshot;
import dev.tidemark.internal.spi.source.SnapshotLostException;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.support.RemoteExecutor;
import dev.tidemark.internal.table.TableCode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Asks another process to stage one batch. That process takes the plan from the store, which also proves that its store
 * is the run's. It does not call the warehouse.
 *
 * @param folder the plan's place in the store
 * @param table the destination's columns, as the run found them
 */
public record BatchOrder(String folder, int batch, Snapshot snapshot, List<Column> table) {
    /** @param lost in place of a manifest, why the snapshot is gone */
    private record Report(
            @Nullable Manifest manifest, @Nullable String lost, long read, List<Warning> warnings) {}

    /** The other process's part, in a session of its own. */
    public static String perform(Session session, String json) {
        BatchOrder order = Json.read(json, BatchOrder.class);
        Events events = session.events();
        try {
            Manifest manifest = order.stage(session);
            return Json.write(new Report(manifest, null, events.documentsRead(), events.warningDetails()));
        } catch (SnapshotLostException e) {
            return Json.write(new Report(null, e.getMessage(), events.documentsRead(), events.warningDetails()));
        }
    }

    /** Ends as reading the batch here would have. */
    public Manifest giveTo(RemoteExecutor executor, Events events) {
        Report report = Json.read(executor.perform("batch " + batch, Json.write(this)), Report.class);
        events.documentsRead(report.read());
        report.warnings().forEach(events::warn);
        if (report.lost() != null) {
            throw new SnapshotLostException(report.lost());
        }
        return requireNonNull(report.manifest());
    }

    private Manifest stage(Session session) {
        WorkFolder work = session.area().at(folder);
        Plan plan = work.plan()
                .orElseThrow(() -> CommonCode.INVALID_SETTING.needsFix(
                        "The machine that was to read batch " + batch + " does not see "
                                + session.store().locate(work.name(WorkFolder.PLAN)) + ".",
                        "Set staging to a bucket, or to a folder that every machine has under the same path."));
        if (!session.planner().settings().made(plan)) {
            // The settings come from the run. The hash key is the one part of them that each machine looks up itself.
            throw TableCode.HASH_KEY_CHANGED.needsFix(
                    "The machine that was to read batch " + batch + " has another hashKey than the run.",
                    "Give every machine the same secret.");
        }
        BatchProgress progress =
                new BatchProgress(session.events(), plan.batches().size());
        return new Stager(session.conversion(), plan.blueprint(), table, true, work, progress)
                .stage(session.source(), plan, session.seal(), batch, snapshot);
    }
}
