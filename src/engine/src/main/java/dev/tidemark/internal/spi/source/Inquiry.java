package dev.tidemark.internal.spi.source;

import dev.tidemark.internal.settings.Export;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What an operation wants to know of a source.
 *
 * @param export for the tracker's own settings, such as the schedule or {@code deletes}
 * @param position as the last run left it
 * @param suggested what a source that knows only its cursor would read: everything for {@link Reach#WHOLE} and for an
 *     export without a cursor, and otherwise from the watermark less the lookback. Keep its {@code until} and {@code only}
 * @param watermark the greatest cursor position that the last run knew of, if any; never ahead of every document
 * @param lookback in cursor positions
 * @param since every document from this cursor position on is to be read again, whatever the position says
 * @param origin documents before this cursor position, and those with none, are outside the table's range: it was
 *     begun there, or adopted. Count none of them, and read none but those in the suggested scan
 * @param scheduled nobody pressed Run
 * @param now by the warehouse's clock
 */
public record Inquiry(
        Export export,
        Reach reach,
        Position position,
        Scan suggested,
        @Nullable Long watermark,
        long lookback,
        @Nullable Long since,
        @Nullable Long origin,
        boolean scheduled,
        Instant now) {

    public enum Reach {
        /** An ordinary run into a table that has rows. With no position, read as much as it takes to make it match. */
        CHANGES,
        /**
         * Read all of the suggested scan: a first run, a reload, mode {@code replace}, a verification, a repair, or a
         * backfill that has an end. The tracker still decides the documents' keys, and which rows absence may end.
         */
        WHOLE,
        /**
         * A follower has published every write, but may have missed deletes. The scan is not read, and the tracker only
         * counts, without an audit. It must not take this for a run that read the changes.
         */
        COUNTS
    }
}
