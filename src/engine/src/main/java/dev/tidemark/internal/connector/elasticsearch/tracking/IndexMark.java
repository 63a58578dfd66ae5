package dev.tidemark.internal.connector.elasticsearch.tracking;

import dev.tidemark.internal.connector.elasticsearch.reading.Layout;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is known of the index whose documents have one first segment in their keys.
 *
 * @param identity as {@link Layout} has it; empty if the index is to be read whole
 * @param departed it has left the source, and its rows stay
 * @param documents how many of them the table was to hold when the index was last seen
 * @param shards by number; empty where there are no sequence numbers
 * @param all where there are none, of all its documents
 * @param old likewise, of those before {@link Ledger#oldUntil}
 */
record IndexMark(
        String name,
        String identity,
        boolean departed,
        long documents,
        Map<Integer, ShardMark> shards,
        @Nullable Tally all,
        @Nullable Tally old) {

    static IndexMark unread(String name, long documents) {
        return new IndexMark(name, "", false, documents, Map.of(), null, null);
    }

    IndexMark tallied(@Nullable Tally ofAll, @Nullable Tally ofOld) {
        return departed ? this : new IndexMark(name, identity, false, documents, shards, ofAll, ofOld);
    }

    IndexMark retained(long rows) {
        return new IndexMark(name, identity, true, rows, Map.of(), null, null);
    }
}
