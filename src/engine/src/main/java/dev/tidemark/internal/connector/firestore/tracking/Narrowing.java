package dev.tidemark.internal.connector.firestore.tracking;

import dev.tidemark.internal.connector.firestore.client.Parallel;
import dev.tidemark.internal.spi.source.TableView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** Halves ranges whose counts differ, at the table's own marks, until it is cheaper to read them than to count on. */
final class Narrowing {
    /** A halving costs one read, and saves half of the range's documents. */
    private static final int WORTH_READING = 8;

    /** With a difference for every so many documents, halving saves nothing, and would let some cancel. */
    private static final int DENSE = 16;

    static final int MOST_MARKS = 50_000;

    /** @param documents by Firestore's count, without known strays */
    record Difference(AxisRange span, long documents) {
        long size() {
            return Math.abs(documents - span.rows());
        }

        private boolean isWorthHalving() {
            return span.rows() > 1 && documents > Math.max(WORTH_READING, DENSE * (size() - 1));
        }
    }

    private final CountAxis axis;
    private final TableCounts table;
    private final ToLongFunction<AxisRange> source;
    private final BooleanSupplier affordable;

    Narrowing(CountAxis axis, TableCounts table, ToLongFunction<AxisRange> source, BooleanSupplier affordable) {
        this.axis = axis;
        this.table = table;
        this.source = source;
        this.affordable = affordable;
    }

    /** In their order. Each round asks the table once for finer marks, and then halves along them. */
    List<Difference> narrow(List<Difference> differences) {
        List<Difference> wide =
                differences.stream().filter(Difference::isWorthHalving).toList();
        List<Difference> narrow = new ArrayList<>(
                differences.stream().filter(found -> !found.isWorthHalving()).toList());
        while (!wide.isEmpty() && wide.size() <= TableView.MOST_EXTENTS && affordable.getAsBoolean()) {
            List<Difference> round = wide;
            List<AxisRange> spans = round.stream().map(Difference::span).toList();
            long step = Math.max(
                    WORTH_READING / 2,
                    AxisRange.rows(spans) / (axis.hasTies() ? 2 * TableView.MOST_EXTENTS : MOST_MARKS));
            List<List<AxisRange>> cells = table.cut(axis, spans, step);
            List<List<Difference>> halved = Parallel.map(
                    IntStream.range(0, round.size()).boxed().toList(),
                    i -> halve(cells.get(i), round.get(i).documents()));
            wide = new ArrayList<>();
            for (int i = 0; i < round.size(); i++) {
                for (Difference found : halved.get(i)) {
                    // Documents that share a place cannot be cut apart.
                    boolean shrinks = found.span().rows() < spans.get(i).rows() && step > WORTH_READING / 2;
                    (shrinks && found.isWorthHalving() ? wide : narrow).add(found);
                }
            }
        }
        narrow.addAll(wide);
        narrow.sort(Comparator.comparing(found -> found.span().from(), Comparator.nullsFirst(axis.order())));
        return narrow;
    }

    private List<Difference> halve(List<AxisRange> cells, long documents) {
        Difference whole = new Difference(AxisRange.join(cells), documents);
        if (whole.size() == 0) {
            return List.of();
        } else if (cells.size() == 1 || !whole.isWorthHalving() || !affordable.getAsBoolean()) {
            return List.of(whole);
        }
        List<AxisRange> lower = cells.subList(0, cells.size() / 2);
        long below = source.applyAsLong(AxisRange.join(lower));
        List<Difference> found = new ArrayList<>(halve(lower, below));
        found.addAll(halve(cells.subList(lower.size(), cells.size()), documents - below));
        return found;
    }
}
