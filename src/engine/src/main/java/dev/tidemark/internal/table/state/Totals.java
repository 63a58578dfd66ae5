package dev.tidemark.internal.table.state;

import java.util.List;

/**
 * How many documents a table knows of, within its origin.
 *
 * @param gone those that have left the source and still have a live row
 * @param guarded how many of these were held back for being too many at once
 */
public record Totals(long live, long softDeleted, long shared, long gone, long guarded) {
    public static final Totals NONE = new Totals(0, 0, 0, 0, 0);

    public long documents() {
        return live + softDeleted + shared;
    }

    /** What has to be remembered because the table's rows do not tell it. */
    public List<Long> apart() {
        return List.of(softDeleted, shared, gone);
    }

    public Totals plus(long moreLive, long moreShared) {
        return new Totals(live + moreLive, softDeleted, shared + moreShared, gone, guarded);
    }

    /** After a publish that leaves so many rows of gone documents. */
    public Totals leaving(long stillGone, long stillGuarded) {
        return new Totals(live, softDeleted, shared, stillGone, stillGuarded);
    }
}
