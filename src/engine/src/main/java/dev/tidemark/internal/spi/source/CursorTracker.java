package dev.tidemark.internal.spi.source;

import java.util.List;

/** For a source that knows nothing but its cursor. Only a whole scan can show that the table matches it. */
public final class CursorTracker implements Tracker {
    @Override
    public Scan scan(Inquiry inquiry, TableView table) {
        return inquiry.suggested();
    }

    @Override
    public Reconciled reconcile(Inquiry inquiry, Scan scan, Snapshot snapshot, Reconciliation table) {
        if (!scan.whole() || inquiry.reach() == Inquiry.Reach.COUNTS) {
            return Reconciled.of(
                    new Reconciled.Finding.Unchecked(
                            "The run read what its cursor showed, and only a verification compares the rest."),
                    inquiry.position(),
                    null,
                    null);
        }
        if (scan.provesAbsence()) {
            table.complete(List.of(Extent.ALL));
        }
        return Reconciled.of(new Reconciled.Finding.Matches(), inquiry.position(), null, inquiry.now());
    }
}
