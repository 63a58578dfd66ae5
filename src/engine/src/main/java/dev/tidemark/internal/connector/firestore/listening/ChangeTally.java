package dev.tidemark.internal.connector.firestore.listening;

import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;

/**
 * Finds out whether documents left a query untold between two consistent points. Firestore expects a listener to hold
 * every name for that. Counts do it in flat memory: the documents at the earlier point, plus those that joined, less
 * those that were told to have left, must be the documents at the later one. Where it cannot be known whether a
 * document joined, it counts as joined, which can report a needless mismatch but hides no delete.
 */
final class ChangeTally {
    private final Function<Instant, Optional<Long>> counter;
    private boolean questioned;
    private boolean changed;
    private boolean joined;
    private boolean unprovable;
    private long growth;

    /** What the server's existence filter implies for the earlier point. */
    private Optional<Long> implied = Optional.empty();

    /** The count at the earlier point, which is kept only while nothing changes. */
    private Optional<Long> known = Optional.empty();

    /** @param counter gives the documents at a time, if that can still be known */
    ChangeTally(Function<Instant, Optional<Long>> counter) {
        this.counter = counter;
    }

    /** The server begins again from the earlier point, and may leave deletes out. */
    void restart() {
        // A document that joined, was passed on, and has left again by the later point is in neither count.
        unprovable |= joined;
        questioned = true;
        growth = 0;
        implied = Optional.empty();
    }

    /** The earlier point has moved without a tally. */
    void forget() {
        known = Optional.empty();
        joined = false;
        unprovable = false;
    }

    /** @param documents 1 if one may have joined, -1 if one left, and 0 for an edit of one that was there */
    void add(int documents) {
        growth += documents;
        joined |= documents > 0;
        changed = true;
    }

    /** The server says that so many documents match at this place in the stream. */
    void expect(long documents) {
        questioned = true;
        implied = Optional.of(documents - growth);
    }

    /** Whether everything between the points is accounted for. The next tally begins at the later one. */
    boolean balances(Instant earlier, Instant later) {
        boolean balanced = !unprovable && (!questioned || audit(earlier, later));
        known = balanced && !changed ? known : Optional.empty();
        questioned = false;
        changed = false;
        joined = false;
        unprovable = false;
        growth = 0;
        implied = Optional.empty();
        return balanced;
    }

    private boolean audit(Instant earlier, Instant later) {
        known = known.or(() -> counter.apply(earlier));
        return known.isPresent()
                && known.equals(implied.or(() -> counter.apply(later).map(documents -> documents - growth)));
    }
}
