package dev.tidemark.internal.export;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.VerifySummary;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.table.sql.Comparison;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The result of a comparison, in numbers.
 *
 * @param pending missing and stale keys that are past the watermark
 * @param first the first keys of each kind
 */
record Differences(Map<VerifySummary.Kind, Long> counts, long pending, List<VerifySummary.Difference> first) {
    private static final int KEYS_LISTED = 100;

    /** One query, so that the table is billed once: the first keys of each kind, each with its kind's counts. */
    static Differences of(Warehouse warehouse, Comparison comparison, @Nullable Long watermark) {
        String isPending = "c.kind != 'deleted'"
                + (watermark == null
                        ? ""
                        : " AND c._cursor >= " + comparison.target().position(watermark));
        String sql = """
                SELECT c.kind, c._key, COUNT(*) OVER (PARTITION BY c.kind) AS total,
                  COUNT(CASE WHEN %s THEN 1 END) OVER (PARTITION BY c.kind) AS pending
                FROM (%s) AS c WHERE TRUE
                QUALIFY ROW_NUMBER() OVER (PARTITION BY c.kind ORDER BY c._key) <= %s
                ORDER BY 1 DESC, 2""".formatted(isPending, comparison.changes(), Integer.toString(KEYS_LISTED));
        Map<VerifySummary.Kind, Long> counts = new EnumMap<>(VerifySummary.Kind.class);
        Map<VerifySummary.Kind, Long> pending = new EnumMap<>(VerifySummary.Kind.class);
        List<VerifySummary.Difference> first = new ArrayList<>();
        for (List<@Nullable Object> row : warehouse.query(sql, 3 * KEYS_LISTED).values()) {
            VerifySummary.Kind kind =
                    VerifySummary.Kind.valueOf(String.valueOf(row.get(0)).toUpperCase(Locale.ROOT));
            first.add(new VerifySummary.Difference(kind, String.valueOf(row.get(1))));
            counts.put(kind, (Long) requireNonNull(row.get(2)));
            pending.put(kind, (Long) requireNonNull(row.get(3)));
        }
        first.sort(Comparator.comparing(VerifySummary.Difference::kind));
        return new Differences(
                counts, pending.values().stream().mapToLong(Long::longValue).sum(), first);
    }

    long keys(VerifySummary.Kind kind) {
        return counts.getOrDefault(kind, 0L);
    }
}
