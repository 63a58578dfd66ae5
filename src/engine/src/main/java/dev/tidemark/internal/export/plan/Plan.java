package dev.tidemark.internal.export.plan;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.Preview;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.Warning;
import dev.tidemark.api.Watermark;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.schema.Changelog;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.spi.source.Batch;
import dev.tidemark.internal.spi.source.FeedPosition;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.Blueprint;
import dev.tidemark.internal.table.state.Fingerprint;
import dev.tidemark.internal.table.state.State;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * All that a process needs to read any batch of a run and to publish it. It is stored, so it is a format.
 *
 * @param base the run id of the state that it was made from
 * @param settings a digest of the export; a plan is resumed only under the same
 * @param madeAt by the warehouse's clock
 * @param since the option, as it was given
 * @param until likewise
 * @param hadRows the table had rows
 * @param foreignColumns another tool made the table's columns, or all of a changelog's rows
 * @param followed a follower's position before anything was read
 * @param backup for a reload, the name that the old table gets
 * @param batches none when there is nothing to read
 * @param schema frozen while the batches are read
 */
public record Plan(
        int format,
        String id,
        String base,
        String settings,
        Instant madeAt,
        Fingerprint export,
        Start start,
        Scan scan,
        @Nullable String since,
        @Nullable String until,
        boolean hadRows,
        boolean foreignColumns,
        @Nullable FeedPosition followed,
        @Nullable String backup,
        long documents,
        long bytes,
        long untracked,
        List<Batch> batches,
        Schema schema,
        List<Warning> warnings) {

    public static final int FORMAT = 2;

    /**
     * Whether a run that was asked for with these options, and found the destination so, may finish this plan. A reload
     * that was given up stays so, unless it had already moved the old rows away.
     */
    public boolean serves(PlanSettings present, Baseline baseline, RunOptions options) {
        boolean replacesTable = options.reload() && baseline.table() != null;
        return present.made(this)
                && (backup != null
                        ? options.reload() || !baseline.hasRows()
                        : !replacesTable && hadRows == baseline.hasRows())
                && options.since().map(wanted -> wanted.equals(since)).orElse(true)
                && options.until().map(wanted -> wanted.equals(until)).orElse(true);
    }

    /** Whether it has the settings and the coverage of the last run. */
    public boolean goesOnFrom(State state) {
        return export.equals(state.export())
                && start.coverage().equals(requireNonNull(state.lastRun()).coverage());
    }

    public Blueprint blueprint() {
        return new Blueprint(scan.cursor(), schema, foreignColumns);
    }

    /** What a changelog calls a document that this run reads. */
    public Changelog.Operation operation() {
        return operation(hadRows, foreignColumns && export.adoption() == null);
    }

    static Changelog.Operation operation(boolean hadRows, boolean allForeign) {
        return !hadRows || allForeign ? Changelog.Operation.IMPORT : Changelog.Operation.UPDATE;
    }

    /** The destination that the plan's rows are meant for. */
    public Baseline meantFor(Baseline found) {
        return backup == null ? found : found.withoutTable();
    }

    public @Nullable Watermark at(@Nullable Long position) {
        Cursor cursor = scan.cursor();
        return cursor == null || position == null ? null : cursor.watermark(position);
    }

    public List<Preview.Batch> describeBatches() {
        double bytesEach = (double) bytes / (double) Math.max(1, documents);
        return IntStream.range(0, batches.size())
                .mapToObj(index -> {
                    Batch batch = batches.get(index);
                    return new Preview.Batch(
                            index + 1,
                            batch.description(),
                            batch.documents(),
                            Math.round(bytesEach * (double) batch.documents()),
                            at(batch.from()),
                            at(batch.until()));
                })
                .toList();
    }
}
