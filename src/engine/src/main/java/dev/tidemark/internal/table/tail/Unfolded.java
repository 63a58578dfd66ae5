package dev.tidemark.internal.table.tail;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tidemark.internal.spi.source.FeedPosition;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What some rows of tails amount to.
 *
 * @param first when the earliest change was read; the epoch if there is none, and so is the last
 */
record Unfolded(long changes, boolean hasRemovals, Instant first, Instant last, Optional<FeedPosition> position) {
    /** Refuses rows that are fewer or more than their streams acknowledged. */
    static Unfolded of(Warehouse warehouse, List<TailRows> tails) {
        boolean counted = tails.stream().allMatch(tail -> tail.until().isPresent());
        long expected = tails.stream()
                .mapToLong(tail -> tail.until().orElse(0) - tail.from())
                .sum();
        if (counted && expected == 0) {
            return new Unfolded(0, false, Instant.EPOCH, Instant.EPOCH, Optional.empty());
        }
        String rows = tails.stream()
                .map(tail -> "SELECT r._key, r._read_at, r._deleted, r." + TailRows.POSITION + " FROM "
                        + tail.rows(warehouse.dialect()))
                .collect(joining("\nUNION ALL\n"));
        List<@Nullable Object> sums = warehouse
                .query(
                        "SELECT COUNT(*) AS total, COUNT(u._key) AS changes, COUNT(CASE WHEN u._deleted THEN 1 END) AS removals,"
                                + " MIN(u._read_at) AS first_read, MAX(u._read_at) AS last_read, MAX(u."
                                + TailRows.POSITION + ") AS marker FROM (" + rows + ") AS u",
                        1)
                .values()
                .get(0);
        long total = (Long) requireNonNull(sums.get(0));
        if (counted && total != expected) {
            throw TailCode.TAIL_INCOMPLETE.unavailable(
                    "The follower streamed " + expected + " rows into "
                            + tails.stream().map(tail -> tail.name().toString()).collect(joining(" and "))
                            + ", and a query finds " + total + ", so none was folded.",
                    "Try again. If someone has changed its rows, drop the tail, and the follower reads those documents again.",
                    null);
        }
        return new Unfolded(
                (Long) requireNonNull(sums.get(1)),
                (Long) requireNonNull(sums.get(2)) > 0,
                sums.get(3) instanceof Instant first ? first : Instant.EPOCH,
                sums.get(4) instanceof Instant last ? last : Instant.EPOCH,
                Optional.ofNullable((String) sums.get(5)).map(TailRows::position));
    }
}
