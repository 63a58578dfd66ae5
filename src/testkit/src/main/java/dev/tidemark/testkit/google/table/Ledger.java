package dev.tidemark.testkit.google.table;

import dev.tidemark.testkit.google.Bill;
import java.util.ArrayList;
import java.util.List;

/** Adds up what clients are billed for. */
public final class Ledger {
    private final List<Bill.Charge> charges = new ArrayList<>();
    private long streamedBytes;

    public synchronized void add(Bill.Charge charge) {
        if (charge.billed() > 0) {
            charges.add(charge);
        }
    }

    public synchronized void addStreamed(long bytes) {
        streamedBytes += bytes;
    }

    public synchronized Bill bill() {
        return new Bill(List.copyOf(charges), streamedBytes);
    }

    public synchronized void clear() {
        charges.clear();
        streamedBytes = 0;
    }
}
