package dev.tidemark.internal.table;

import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.schema.Changelog;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.internal.table.state.Checkpoint;
import dev.tidemark.internal.table.state.Fingerprint;
import dev.tidemark.internal.table.state.State;
import dev.tidemark.internal.table.state.Tail;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The destination as an operation found it.
 *
 * @param table null when it does not exist
 * @param now the warehouse's clock
 */
public record Baseline(State state, @Nullable TableInfo table, boolean hasRows, Instant now) {
    /** The settings that filled the table. State follows the table, so one that is empty or was replaced has none. */
    public @Nullable Fingerprint filledBy() {
        Fingerprint export = state.export();
        return export != null && hasRows && TableLayout.isIn(export, columns()) ? export : null;
    }

    /** Where the last run into these rows ended. */
    public Checkpoint checkpoint() {
        return filledBy() == null ? Checkpoint.NONE : state.checkpoint();
    }

    /** Whether no row has come or gone since the checkpoint. */
    public boolean isAsCheckpointed() {
        // A change that is streamed into the table itself can take minutes to show in its revision.
        return table != null
                && state.tails().all().stream().allMatch(Tail::holdsChanges)
                && revision(table).equals(checkpoint().revision());
    }

    /** With the last flush, so that one which came during a run outdates that run's counts. */
    public String revision(TableInfo info) {
        State.Following following = state.following();
        return info.revision()
                + (following == null ? "" : " " + following.lastFlush().runId())
                + (Changelog.isIn(info.columns()) ? state.tails().id() : "");
    }

    public List<Column> columns() {
        return table == null ? List.of() : table.columns();
    }

    /** As a reload sees it. */
    public Baseline withoutTable() {
        return new Baseline(state, null, false, now);
    }

    /** The greatest position that a watermark may take, so that a document dated in the future moves nothing. */
    public long cap(Cursor cursor) {
        return cursor.kind().isTime() ? Times.micros(now) : Long.MAX_VALUE;
    }
}
