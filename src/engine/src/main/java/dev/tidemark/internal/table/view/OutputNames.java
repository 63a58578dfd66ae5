package dev.tidemark.internal.table.view;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.google.common.base.Ascii;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.ColumnNames;
import dev.tidemark.internal.table.view.ViewQuery.Output;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Distinct names for a view's columns. Where several want one name, all but the first get a number. A name never passes
 * to another field while the view exists: a column that the table had before goes first, and the view's description
 * remembers the outcome.
 *
 * @param names one for each output
 * @param collisions says which name went to which field; empty if none collided
 */
record OutputNames(List<String> names, String collisions) {
    /** Leaves room in a description of 16,384 characters. */
    private static final int LONGEST = 12_000;

    /**
     * @param description that of the view as it is now
     * @param before the table's columns before this run added any
     */
    static OutputNames of(List<Output> outputs, String description, List<Column> before) {
        Map<String, List<Output>> wishes =
                outputs.stream().collect(groupingBy(output -> lower(wish(output)), LinkedHashMap::new, toList()));
        Set<String> taken = new HashSet<>(wishes.keySet());
        Map<Output, String> given = new HashMap<>();
        List<String> collisions = new ArrayList<>();
        for (List<Output> rivals : wishes.values()) {
            if (rivals.size() == 1) {
                continue;
            }
            List<Output> ranked = rivals.stream()
                    .sorted(Comparator.comparing(
                                    (Output output) -> !output.column().isEmpty())
                            .thenComparing(output -> place(description, output))
                            .thenComparing(output -> !has(before, output.column()))
                            .thenComparing(output -> output.column().size()))
                    .toList();
            for (Output output : ranked) {
                String name = output.equals(ranked.get(0)) ? wish(output) : numbered(output, taken);
                given.put(output, name);
                collisions.add(name + told(output));
            }
        }
        return new OutputNames(
                outputs.stream()
                        .map(output -> given.getOrDefault(output, wish(output)))
                        .toList(),
                Ascii.truncate(String.join("", collisions), LONGEST, "... "));
    }

    /** A column of the table is known to be legal. A name that was put together may be too long, or reserved. */
    private static String wish(Output output) {
        return output.column().size() == 1 ? output.name() : ColumnNames.legal(output.name(), false);
    }

    private static String numbered(Output output, Set<String> taken) {
        for (int number = 2; ; number++) {
            String name = ColumnNames.numbered(wish(output), number);
            if (taken.add(lower(name))) {
                return name;
            }
        }
    }

    private static String told(Output output) {
        return " holds " + output.origin() + "; ";
    }

    private static int place(String description, Output output) {
        int place = description.indexOf(told(output));
        return place < 0 ? Integer.MAX_VALUE : place;
    }

    private static boolean has(List<Column> columns, List<String> path) {
        return path.isEmpty()
                || Column.find(columns, path.get(0))
                        .filter(column -> has(column.fields(), path.subList(1, path.size())))
                        .isPresent();
    }

    private static String lower(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
