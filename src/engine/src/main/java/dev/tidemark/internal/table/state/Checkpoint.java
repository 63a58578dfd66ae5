package dev.tidemark.internal.table.state;

import dev.tidemark.api.Verdict;
import dev.tidemark.internal.spi.source.Position;
import org.jspecify.annotations.Nullable;

/**
 * Where the last run ended, whether or not it had anything to publish.
 *
 * @param watermark a cursor position
 * @param position the source's own
 * @param totals null if the table was not counted
 * @param verdict null before the first run that gave one
 * @param revision of the table, for as long as the counts here and in the position hold
 */
public record Checkpoint(
        @Nullable Long watermark,
        Position position,
        @Nullable Totals totals,
        @Nullable Verdict verdict,
        @Nullable String revision) {

    public static final Checkpoint NONE = new Checkpoint(null, Position.NONE, null, null, null);

    public Checkpoint with(Position other) {
        return new Checkpoint(watermark, other, totals, verdict, revision);
    }

    public Checkpoint at(@Nullable String tableRevision) {
        return new Checkpoint(watermark, position, totals, verdict, tableRevision);
    }
}
