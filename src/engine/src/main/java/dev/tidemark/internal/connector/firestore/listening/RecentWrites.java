package dev.tidemark.internal.connector.firestore.listening;

import com.google.common.collect.Comparators;
import java.time.Instant;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * The newest writes that a listener has heard of, to tell a resent one from a late one. A time alone cannot, because
 * Google's emulator shows commits that overlap out of their order, and after it has marked a later time as consistent.
 */
final class RecentWrites {
    /** Far more than overlap, and few enough to keep memory flat. */
    static final int KEPT = 1_000;

    private record Write(Instant at, String name) {}

    private final NavigableSet<Write> writes =
            new TreeSet<>(Comparator.comparing(Write::at).thenComparing(Write::name));

    /** Every write up to this time counts as heard. */
    private Instant floor;

    RecentWrites(Instant floor) {
        this.floor = floor;
    }

    /** @return whether this write had not been heard of */
    boolean add(Instant at, String name) {
        boolean added = at.isAfter(floor) && writes.add(new Write(at, name));
        if (writes.size() > KEPT) {
            skipTo(writes.first().at());
        }
        return added;
    }

    void skipTo(Instant time) {
        floor = Comparators.max(floor, time);
        while (!writes.isEmpty() && !writes.first().at().isAfter(floor)) {
            writes.pollFirst();
        }
    }
}
