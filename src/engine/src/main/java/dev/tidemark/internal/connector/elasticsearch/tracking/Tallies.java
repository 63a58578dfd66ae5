package dev.tidemark.internal.connector.elasticsearch.tracking;

import com.google.common.collect.Maps;
import com.google.common.math.LongMath;
import dev.tidemark.internal.connector.elasticsearch.reading.ClusterView;
import dev.tidemark.internal.connector.elasticsearch.reading.CursorField;
import dev.tidemark.internal.connector.elasticsearch.reading.Indices;
import dev.tidemark.internal.connector.elasticsearch.reading.SearchQuery;
import dev.tidemark.internal.document.CursorKind;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Keeps a {@link Tally} of each index in the ledger, for a view that has no sequence numbers. */
record Tallies(ClusterView view, CursorField cursor) {
    Ledger ofAll(Ledger ledger) {
        Map<String, Tally> now = count(SearchQuery.ALL);
        return ledger.with(new TreeMap<>(
                Maps.transformValues(ledger.marks(), mark -> mark.tallied(now.get(mark.name()), mark.old()))));
    }

    /** Of the documents that the next run's cursor range leaves out. */
    Ledger ofOld(Ledger ledger, OptionalLong watermark, long lookback) {
        Long until = watermark.isEmpty() ? null : LongMath.saturatedSubtract(watermark.getAsLong(), lookback);
        Map<String, Tally> now = until == null ? Map.of() : countBefore(until);
        return new Ledger(
                new TreeMap<>(
                        Maps.transformValues(ledger.marks(), mark -> mark.tallied(mark.all(), now.get(mark.name())))),
                ledger.balances(),
                until,
                ledger.auditedSince());
    }

    /** A late arrival and a delete leave an index's count as it was, but hardly the sum of its cursors. */
    Set<String> gainedOldDocuments(Ledger ledger) {
        Map<String, Tally> now = ledger.oldUntil() == null ? Map.of() : countBefore(ledger.oldUntil());
        return ledger.marks().values().stream()
                .filter(mark -> mark.old() != null
                        && now.containsKey(mark.name())
                        && now.get(mark.name()).gainedSince(mark.old()))
                .map(IndexMark::name)
                .collect(Collectors.toSet());
    }

    static boolean areUnchanged(Ledger before, Ledger after) {
        return before.marks().equals(after.marks())
                && before.marks().values().stream().allMatch(mark -> mark.departed() || mark.all() != null);
    }

    private Map<String, Tally> countBefore(long until) {
        return count(SearchQuery.ALL.andNot(cursor.startingAt(until)));
    }

    /** By index. Empty if the cursor's values cannot be summed. */
    private Map<String, Tally> count(SearchQuery among) {
        Map<String, Tally> tallies = new HashMap<>();
        if (cursor.cursor().kind() != CursorKind.ISO
                && cursor.foreign().isEmpty()
                && cursor.misread().isEmpty()) {
            Indices indices = view.indices();
            view.layout().identities().keySet().forEach(index -> tallies.put(index, new Tally(0, 0)));
            Map<String, Object> sum = Map.of("sum", Map.of("sum", Map.of("field", cursor.name())));
            indices.byIndex(
                            view.targets(null).get(0),
                            view.layout(),
                            indices.filter().and(among),
                            sum)
                    .forEach((index, bucket) -> tallies.put(
                            index,
                            new Tally(
                                    bucket.path("doc_count").asLong(),
                                    bucket.at("/sum/value").asDouble())));
        }
        return tallies;
    }
}
