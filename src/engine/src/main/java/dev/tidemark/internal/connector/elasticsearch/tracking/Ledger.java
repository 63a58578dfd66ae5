package dev.tidemark.internal.connector.elasticsearch.tracking;

import com.google.common.collect.Maps;
import dev.tidemark.internal.spi.source.Position;
import dev.tidemark.internal.spi.source.Reconciliation;
import dev.tidemark.internal.support.Json;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What the tracker remembers between runs. It is stored, so it is a format.
 *
 * @param marks by the first segment of their documents' keys
 * @param balances by the same, or under {@link #WHOLE_TABLE} for a table whose keys do not show the segment
 * @param oldUntil the cursor position from which the next run reads in any case, where there are no sequence numbers
 * @param auditedSince since when every edit has been seen
 */
record Ledger(
        SortedMap<String, IndexMark> marks,
        Map<String, Balance> balances,
        @Nullable Long oldUntil,
        @Nullable Instant auditedSince) {
    static final String WHOLE_TABLE = Reconciliation.WHOLE_TABLE;
    static final Ledger EMPTY = new Ledger(new TreeMap<>(), Map.of(), null, null);

    private static final String INDEX = "index ";
    private static final String BALANCES = "balances";
    private static final String REST = "checked";

    /**
     * The last comparison of counts.
     *
     * @param known the documents that the table knew
     * @param surplus how many more that was than the source had
     * @param explained the ids were compared, and doing so again would not remove the surplus
     */
    record Balance(long known, long surplus, boolean explained) {}

    private record Balances(Map<String, Balance> bySegment) {}

    private record Rest(@Nullable Long oldUntil, @Nullable Instant auditedSince) {}

    static Ledger of(Position position) {
        SortedMap<String, IndexMark> marks = new TreeMap<>();
        position.parts().forEach((part, json) -> {
            if (part.startsWith(INDEX)) {
                marks.put(part.substring(INDEX.length()), Json.read(json, IndexMark.class));
            }
        });
        Rest rest = position.get(REST, Rest.class).orElse(new Rest(null, null));
        return new Ledger(
                marks,
                position.get(BALANCES, Balances.class).map(Balances::bySegment).orElse(Map.of()),
                rest.oldUntil(),
                rest.auditedSince());
    }

    /** Each index is a part of its own, since most never change again. */
    Position position() {
        Map<String, String> parts = new HashMap<>();
        marks.forEach((segment, mark) -> parts.put(INDEX + segment, Json.write(mark)));
        parts.put(BALANCES, Json.write(new Balances(balances)));
        parts.put(REST, Json.write(new Rest(oldUntil, auditedSince)));
        return new Position(parts);
    }

    /** By the name of each index in the source. */
    Map<String, String> segments() {
        Map<String, String> segments = new TreeMap<>();
        marks.forEach((segment, mark) -> {
            if (!mark.departed()) {
                segments.put(mark.name(), segment);
            }
        });
        return segments;
    }

    /** The documents that the table knew when this was saved, as {@link Reconciliation#recount} takes them. */
    Map<String, Long> known() {
        Map<String, Long> known = new HashMap<>(Maps.transformValues(balances, Balance::known));
        if (!balances.containsKey(WHOLE_TABLE)) {
            marks.forEach((segment, mark) -> known.putIfAbsent(segment, mark.documents()));
        }
        return known;
    }

    long retained() {
        return marks.values().stream()
                .filter(IndexMark::departed)
                .mapToLong(IndexMark::documents)
                .sum();
    }

    Ledger with(SortedMap<String, IndexMark> others) {
        return new Ledger(others, balances, oldUntil, auditedSince);
    }
}
