package dev.tidemark.exports;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.junit.jupiter.api.TestInfo;

/**
 * Halves the time of the tests that run into both warehouses. With {@code -Dwarehouses.turn=0} or {@code 1}, each runs
 * into only one of them, and the two values together cover everything.
 */
final class WarehouseTurns {
    private static final Integer TURN = Integer.getInteger("warehouses.turn");

    private WarehouseTurns() {}

    static void assumeTurnOf(Rig.Into into, TestInfo test) {
        int place = test.getDisplayName().hashCode();
        assumeTrue(
                TURN == null || (Math.floorMod(place + TURN, 2) == 0) == (into == Rig.Into.DUCKDB),
                "It is the other warehouse's turn.");
    }
}
