package dev.tidemark.internal.table.state;

import java.util.List;

/**
 * A migration that has begun and not ended. While the state has one, nothing else may write to the table.
 *
 * @param swaps empty while new tables are being built, which can be given up. Once there are any, the state describes the
 *     new tables, and the only way is forward
 */
public record Journal(List<Swap> swaps) {
    public static final Journal BUILDING = new Journal(List.of());

    /**
     * @param table in the target's dataset
     * @param successor in the work dataset; it is gone once it has taken the other's place
     * @param rows how many each of the two has
     */
    public record Swap(String table, String successor, long rows) {}
}
