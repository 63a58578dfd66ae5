package dev.tidemark.internal.spi.source;

import java.time.Duration;

/**
 * Brings a table in line with its source at a cost that follows the changes. Every operation asks it twice: which
 * documents to read, and, once those are staged, whether the table then matches. It never writes to the source.
 */
public interface Tracker {
    /**
     * What may have changed since the position. The scan goes to {@link Source#survey}, {@link Source#split} and
     * {@link Source#read}, perhaps in another process, so whatever they need to know goes into its {@link Scan#position}.
     * A preview asks this too. A run in which those read no document loads nothing and bills no query, so leave out
     * what the last run is known to have published.
     */
    Scan scan(Inquiry inquiry, TableView table);

    /**
     * Holds the source against the table as it will be with the scan's rows, and stages what else differs. All of it is
     * published in one transaction. This is also where the tracker says what a whole scan has proved, by
     * {@link Reconciliation#complete}. It is not called for a backfill that has an end, whose position is not saved.
     *
     * @param inquiry as it is now, though the scan may be one that an earlier process planned and staged
     * @param snapshot open, and the one that the batches were read under unless the run was resumed. If the tracker
     *     throws {@link SnapshotLostException}, the run publishes what it has, unchecked and with the old position
     */
    Reconciled reconcile(Inquiry inquiry, Scan scan, Snapshot snapshot, Reconciliation table);

    /**
     * What reconciling is likely to be billed.
     *
     * @param interval between runs
     */
    default CheckingCost cost(Inquiry inquiry, Scan scan, Duration interval) {
        return new CheckingCost(0, 0, 0);
    }

    /**
     * @param counting reads in this run
     * @param auditing reads in this run
     * @param monthly reads for both in 30 days of runs
     */
    record CheckingCost(long counting, long auditing, long monthly) {}
}
