package dev.tidemark.internal.connector.firestore.tracking;

import dev.tidemark.internal.connector.firestore.client.Database;
import dev.tidemark.internal.spi.source.Position;
import dev.tidemark.internal.spi.source.TableView;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** What one run may still spend on counting, by the day's budget. */
public final class CountBudget {
    /** About 18 cents: a million documents every five minutes, or 600 million once. */
    public static final long PER_DAY = 600_000;

    /** So that a run which has counted with the last of the budget can still act on what it found. */
    private static final long OVERDRAFT = 20_000;

    private static final String PART = "countBudget";

    private final Database database;
    private final ReadBudget opening;
    private volatile long billedBefore;
    private volatile long lent;
    private long spent;
    private int extentsLeft = TableView.MOST_EXTENTS;

    CountBudget(Database database, Position position, long perDay, Instant now) {
        this.database = database;
        opening = ReadBudget.of(position, PART, perDay, 0, now);
    }

    static long reads(AxisRange span) {
        return Math.max(1, (span.rows() + 999) / 1_000);
    }

    /** Charges all that Firestore bills while the work runs. The other questions are for that time. */
    <T> T charging(Supplier<T> work) {
        billedBefore = database.billedReads() - spent;
        try {
            return work.get();
        } finally {
            spent = database.billedReads() - billedBefore;
        }
    }

    long left() {
        return opening.left() + lent - (database.billedReads() - billedBefore);
    }

    boolean allowsRepair() {
        return left() > -OVERDRAFT;
    }

    /** These reads are charged only if the run fails, since another will then make them again. */
    synchronized void lend(long reads) {
        lent += reads;
    }

    synchronized void recall(long reads) {
        lent -= reads;
    }

    /** As many of the ranges as can be counted, going round from the given one. They stay in their order. */
    List<AxisRange> afford(List<AxisRange> ranges, int from) {
        int first = from % ranges.size();
        int taken = 0;
        for (long left = left(); taken < ranges.size(); taken++) {
            left -= reads(ranges.get((first + taken) % ranges.size()));
            if (left < 0) {
                break;
            }
        }
        List<AxisRange> chosen = new ArrayList<>(ranges.subList(0, Math.max(0, first + taken - ranges.size())));
        chosen.addAll(ranges.subList(first, Math.min(ranges.size(), first + taken)));
        return chosen;
    }

    int extentsLeft() {
        return extentsLeft;
    }

    void useExtents(int extents) {
        extentsLeft -= extents;
    }

    Position ifTheRunFails() {
        return Position.NONE.with(PART, opening.less(spent));
    }

    Position ifTheRunSucceeds() {
        return Position.NONE.with(PART, opening.less(Math.max(0, spent - lent)));
    }
}
