package dev.tidemark.internal.schema;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.base.Splitter;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntPredicate;

/** How many of a field's values have each set of {@link ValueKind}s. An array is one value, as it fits whole or not. */
final class KindCounts {
    private int[] sets = {};
    private long[] counts = {};

    KindCounts() {}

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    KindCounts(Map<String, Long> stored) {
        stored.forEach((names, count) -> add(
                ValueKind.setOf(Splitter.on('+')
                        .omitEmptyStrings()
                        .splitToStream(names)
                        .map(ValueKind::valueOf)
                        .toArray(ValueKind[]::new)),
                count));
    }

    void add(int set, long count) {
        // Most fields have one set only.
        if (sets.length > 0 && sets[0] == set) {
            counts[0] += count;
        } else {
            addToAnother(set, count);
        }
    }

    private void addToAnother(int set, long count) {
        for (int i = 1; i < sets.length; i++) {
            if (sets[i] == set) {
                counts[i] += count;
                return;
            }
        }
        sets = Arrays.copyOf(sets, sets.length + 1);
        counts = Arrays.copyOf(counts, sets.length);
        sets[sets.length - 1] = set;
        counts[sets.length - 1] = count;
    }

    void addAll(KindCounts other) {
        for (int i = 0; i < other.sets.length; i++) {
            add(other.sets[i], other.counts[i]);
        }
    }

    long total() {
        return count(set -> true);
    }

    /** The values that have only these kinds, alone or as the items of an array. */
    long within(int kinds) {
        return count(set -> (set & ~(kinds | ValueKind.ARRAY.bit())) == 0);
    }

    /** The values that have any of these kinds. */
    long with(int kinds) {
        return count(set -> (set & kinds) != 0);
    }

    long count(IntPredicate test) {
        long count = 0;
        for (int i = 0; i < sets.length; i++) {
            count += test.test(sets[i]) ? counts[i] : 0;
        }
        return count;
    }

    @JsonValue
    Map<String, Long> stored() {
        Map<String, Long> stored = new TreeMap<>();
        for (int i = 0; i < sets.length; i++) {
            int set = sets[i];
            stored.put(
                    Arrays.stream(ValueKind.values())
                            .filter(kind -> (set & kind.bit()) != 0)
                            .map(ValueKind::name)
                            .collect(joining("+")),
                    counts[i]);
        }
        return stored;
    }
}
