package dev.tidemark.internal.table.state;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tidemark.api.Watermark;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.spi.warehouse.Dialect;
import dev.tidemark.internal.support.Json;
import org.jspecify.annotations.Nullable;

/**
 * What a change that is no publish makes of the state row.
 *
 * @param dismissesFollower a follower has to drop what it has heard, and listen again from its position
 */
public record Amendment(
        Fingerprint export,
        Schema columns,
        Checkpoint checkpoint,
        @Nullable Journal migration,
        boolean dismissesFollower) {

    /** One that changes nothing, of a state that a run has published. */
    public static Amendment of(State state) {
        return new Amendment(
                requireNonNull(state.export()), state.columns(), state.checkpoint(), state.migration(), false);
    }

    public Amendment with(@Nullable Journal journal) {
        return new Amendment(export, columns, checkpoint, journal, dismissesFollower);
    }

    /** The SET clause. A checkpoint that was only noted moves into the row, since the note names the old run id. */
    public String assignments(Dialect dialect, State found, String id) {
        State.LastRun last = requireNonNull(found.lastRun());
        State.LastRun summary = new State.LastRun(
                last.export(),
                last.staged(),
                last.readUntil(),
                found.receipts(),
                last.tombstones(),
                last.coverage(),
                checkpoint.totals(),
                checkpoint.verdict());
        Long watermark = checkpoint.watermark();
        CursorKind kind = export.cursorKind();
        String mark = watermark == null ? "" : new Watermark(watermark, kind == null || kind.isTime()).toString();
        return "format_version = " + State.FORMAT + ", run_id = " + dialect.text(id)
                + ", watermark = " + dialect.text(mark)
                + ", source_position = " + dialect.text(PackedJson.write(checkpoint.position()))
                + ", rewound = " + requireNonNullElse(found.rewound(), "NULL")
                + ", export = " + dialect.text(Json.write(export))
                + ", column_map = " + dialect.text(PackedJson.write(columns))
                + ", last_run = " + dialect.text(Json.write(summary))
                + ", migration = " + (migration == null ? "NULL" : dialect.text(Json.write(migration)))
                + (dismissesFollower && found.following() != null ? ", follower = ''" : "");
    }
}
