package dev.tidemark.internal.connector.firestore.tracking;

import dev.tidemark.internal.spi.source.Position;
import java.time.Duration;
import java.time.Instant;

/**
 * Reads that may be spent, refilled evenly through the day. It is a part of the position.
 *
 * @param balance below zero after an overdraft, which the following days pay back
 */
public record ReadBudget(double balance, long perDay, Instant at) {
    private static final double MILLIS_A_DAY = (double) Duration.ofDays(1).toMillis();

    /**
     * A new one holds a day's worth. A change of the daily amount counts from the start of the current day's worth.
     *
     * @param saving the most that it holds, if that is more than a day's worth
     */
    static ReadBudget of(Position position, String part, long perDay, long saving, Instant now) {
        double balance = position.get(part, ReadBudget.class)
                .map(old -> old.balance
                        + (double) Math.max(0, perDay - old.perDay)
                        + (double) Math.max(0, Duration.between(old.at, now).toMillis())
                                / MILLIS_A_DAY
                                * (double) perDay)
                .orElse((double) perDay);
        return new ReadBudget(Math.min(balance, (double) Math.max(perDay, saving)), perDay, now);
    }

    public long left() {
        return (long) Math.floor(balance);
    }

    ReadBudget less(long reads) {
        return new ReadBudget(balance - (double) reads, perDay, at);
    }
}
