package dev.tidemark.internal.table;

import static java.util.Objects.requireNonNull;

import dev.tidemark.internal.table.sql.Fates.Fate;
import dev.tidemark.internal.table.state.Totals;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The result of a count of a {@link Census}.
 *
 * @param parts the documents that exist, by the part that was asked for
 * @param added live documents that have no row yet
 * @param copies rows that repeat a document under another key
 * @param staged distinct documents among the staged rows
 */
public record Counted(Map<Object, Long> parts, Totals totals, long added, long copies, long staged) {
    public static Counted of(Totals totals) {
        return new Counted(Map.of(), totals, 0, 0, 0);
    }

    /**
     * Adds what the run changes to what was counted before it. Whatever is not live is contested, so only the live documents
     * need the earlier total. Empty if the list of those that are apart has been lost or altered.
     *
     * @param rows those of {@link CensusQueries#contestedCounts}
     */
    static Optional<Counted> since(Totals earlier, Map<?, Long> earlierParts, List<List<@Nullable Object>> rows) {
        Map<Boolean, List<List<@Nullable Object>>> byTime =
                rows.stream().collect(Collectors.partitioningBy(row -> Boolean.TRUE.equals(row.get(6))));
        Counted before = of(requireNonNull(byTime.get(true)));
        if (!before.totals.apart().equals(earlier.apart())) {
            return Optional.empty();
        }
        Counted after = of(requireNonNull(byTime.get(false)));
        Map<Object, Long> parts = new HashMap<>(earlierParts);
        before.parts.forEach((part, count) -> parts.merge(part, -count, Long::sum));
        after.parts.forEach((part, count) -> parts.merge(part, count, Long::sum));
        parts.values().removeIf(count -> count == 0);
        return Optional.of(new Counted(
                parts,
                after.totals.plus(earlier.live() - before.totals.live(), 0),
                after.added,
                after.copies,
                after.staged));
    }

    /** @param rows those of {@link CensusQueries#counts} */
    static Counted of(List<List<@Nullable Object>> rows) {
        Map<Object, Long> parts = new HashMap<>();
        Map<Fate, Long> fates = new EnumMap<>(Fate.class);
        long added = 0;
        long staged = 0;
        for (List<@Nullable Object> row : rows) {
            Object part = row.get(0);
            Fate fate = Fate.of(requireNonNull(row.get(1)));
            long count = (Long) requireNonNull(row.get(5));
            staged += Boolean.TRUE.equals(row.get(3)) ? count : 0;
            if (Boolean.TRUE.equals(row.get(2)) || fate == Fate.COPY || fate == Fate.GONE) {
                fates.merge(fate, count, Long::sum);
                added += fate == Fate.LIVE && !Boolean.TRUE.equals(row.get(4)) ? count : 0;
                if (part != null && Set.of(Fate.LIVE, Fate.DELETED, Fate.SHARED).contains(fate)) {
                    parts.merge(part, count, Long::sum);
                }
            }
        }
        ToLongFunction<Fate> of = fate -> fates.getOrDefault(fate, 0L);
        Totals totals = new Totals(
                of.applyAsLong(Fate.LIVE),
                of.applyAsLong(Fate.DELETED),
                of.applyAsLong(Fate.SHARED),
                of.applyAsLong(Fate.GONE),
                0);
        return new Counted(parts, totals, added, of.applyAsLong(Fate.COPY), staged);
    }
}
