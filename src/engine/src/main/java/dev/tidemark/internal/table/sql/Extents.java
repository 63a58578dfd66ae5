package dev.tidemark.internal.table.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Joiner;
import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.tidemark.internal.spi.source.Extent;
import dev.tidemark.internal.spi.source.Grid;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes SQL that finds the {@link Extent} of a document {@code d}.
 *
 * @param nameColumn the one that holds a document's name
 * @param root what the table has before each name
 */
public record Extents(Target target, String nameColumn, String root) {
    /** In the order of the warehouses, which is not that of Java's text. */
    private record Name(String sortable) implements Comparable<Name> {
        @Override
        public int compareTo(Name other) {
            return Arrays.compareUnsigned(sortable.getBytes(UTF_8), other.sortable.getBytes(UTF_8));
        }
    }

    /** From an edge on, documents are in an extent, or in none. */
    private record Step(String edge, String extent) {}

    /**
     * Replacements under which names sort segment by segment. The slash has to come before every other character, so the
     * two least ones make room.
     */
    private static final List<Map.Entry<String, String>> SORTING =
            List.of(Map.entry("\1", "\1\3"), Map.entry("\0", "\1\2"), Map.entry("/", "\1\1"));

    private static final String NONE = "NULL";

    /** BigQuery takes a query of 1,024K characters, and one query holds three lists of extents. */
    private static final int MOST_CHARACTERS = 300_000;

    /** What the search has around one edge. */
    private static final int CHARACTERS_PER_STEP = 45;

    /** How many of these, from the first, fit into one list of a query. One always does. */
    public int fitting(List<Extent> extents) {
        long characters = 0;
        for (int i = 0; i < extents.size(); i++) {
            Extent extent = extents.get(i);
            characters += from(extent).length() + until(extent).length() + 2L * CHARACTERS_PER_STEP;
            if (characters > MOST_CHARACTERS) {
                return Math.max(1, i);
            }
        }
        return extents.size();
    }

    /** The expression for the column {@code _name}, by which the others go. */
    String sortableName(String alias) {
        String name = alias + "." + nameColumn;
        for (Map.Entry<String, String> step : SORTING) {
            name = "REPLACE(" + name + ", " + target.dialect().text(step.getKey()) + ", "
                    + target.dialect().text(step.getValue()) + ")";
        }
        return name;
    }

    /** The column in whose order the extents lie. */
    String order(List<Extent> extents) {
        return extents.get(0) instanceof Extent.Cursors ? "d._cursor" : "d._name";
    }

    /** The index of the document's extent, or null. It is a binary search, since there may be thousands. */
    String indexIn(List<Extent> extents) {
        if (extents.equals(List.of(Extent.ALL))) {
            return "0";
        }
        List<Step> steps = Lists.newArrayList(new Step("", NONE));
        for (int i = 0; i < extents.size(); i++) {
            String from = from(extents.get(i));
            String until = until(extents.get(i));
            if (steps.get(steps.size() - 1).edge.equals(from)) {
                steps.remove(steps.size() - 1);
            }
            steps.add(new Step(from, Integer.toString(i)));
            if (!until.isEmpty()) {
                steps.add(new Step(until, NONE));
            }
        }
        return "CASE WHEN " + order(extents) + " IS NOT NULL THEN " + search(order(extents), steps) + " END";
    }

    /** The number of the document's cell, or null if it has no cursor. */
    String cellIn(Grid grid) {
        String position = target.positionOf("d._cursor");
        List<Step> steps = Lists.newArrayList(new Step("", "0"));
        for (Grid.Piece piece : grid.pieces()) {
            String within = piece.width() == 0
                    ? ""
                    : " + " + target.dialect().quotient(position + " - (" + piece.from() + ")", piece.width());
            steps.add(new Step(target.position(piece.from()), piece.first() + within));
        }
        return "CASE WHEN d._cursor IS NOT NULL THEN " + search("d._cursor", steps) + " END";
    }

    /** Whether the document is in any of these, which may be of any kind, overlap and come in any order. */
    String within(List<Extent> extents) {
        if (extents.contains(Extent.ALL)) {
            return "TRUE";
        }
        List<String> conditions = Stream.concat(
                        Stream.of(joinedNames(extents), joinedCursors(extents))
                                .filter(joined -> !joined.isEmpty())
                                .map(joined -> "(" + indexIn(joined) + ") IS NOT NULL"),
                        extents.stream().flatMap(this::withinCells))
                .toList();
        return conditions.isEmpty() ? "FALSE" : "(" + String.join(" OR ", conditions) + ")";
    }

    /** A cursor is quicker to test than a name. */
    private Stream<String> withinCells(Extent extent) {
        return extent instanceof Extent.Cells cells
                ? Stream.of("CASE WHEN " + cellIn(cells.grid()) + " IN ("
                        + Joiner.on(", ").join(cells.numbers()) + ") THEN " + within(cells.among()) + " ELSE FALSE END")
                : Stream.empty();
    }

    private static String search(String column, List<Step> steps) {
        if (steps.size() == 1) {
            return steps.get(0).extent;
        }
        int middle = steps.size() / 2;
        return "CASE WHEN " + column + " < " + steps.get(middle).edge + " THEN "
                + search(column, steps.subList(0, middle)) + " ELSE "
                + search(column, steps.subList(middle, steps.size())) + " END";
    }

    private List<Extent> joinedNames(List<Extent> extents) {
        Map<Name, String> spelt = new HashMap<>();
        RangeSet<Name> joined = TreeRangeSet.create();
        for (Extent extent : extents) {
            if (extent instanceof Extent.Names names) {
                Stream.of(names.from(), names.until())
                        .filter(Objects::nonNull)
                        .forEach(edge -> spelt.put(name(edge), edge));
                Range<Name> after = names.from() == null ? Range.all() : Range.atLeast(name(names.from()));
                joined.add(names.until() == null ? after : after.intersection(Range.lessThan(name(names.until()))));
            }
        }
        return joined.asRanges().stream()
                .<Extent>map(range -> new Extent.Names(
                        range.hasLowerBound() ? spelt.get(range.lowerEndpoint()) : null,
                        range.hasUpperBound() ? spelt.get(range.upperEndpoint()) : null))
                .toList();
    }

    private static List<Extent> joinedCursors(List<Extent> extents) {
        RangeSet<Long> joined = TreeRangeSet.create();
        for (Extent extent : extents) {
            if (extent instanceof Extent.Cursors cursors) {
                joined.add(Range.closedOpen(cursors.from(), cursors.until()));
            }
        }
        return joined.asRanges().stream()
                .<Extent>map(range -> new Extent.Cursors(range.lowerEndpoint(), range.upperEndpoint()))
                .toList();
    }

    private String from(Extent extent) {
        return extent instanceof Extent.Cursors cursors
                ? target.position(cursors.from())
                : literal(((Extent.Names) extent).from());
    }

    private String until(Extent extent) {
        return extent instanceof Extent.Cursors cursors
                ? target.position(cursors.until())
                : literal(((Extent.Names) extent).until());
    }

    /** Empty for no edge. */
    private String literal(@Nullable String edge) {
        return edge == null ? "" : target.dialect().text(name(edge).sortable);
    }

    private Name name(String edge) {
        String name = root + edge;
        for (Map.Entry<String, String> step : SORTING) {
            name = name.replace(step.getKey(), step.getValue());
        }
        return new Name(name);
    }
}
