package dev.tidemark.internal.connector.firestore.tracking;

import com.google.common.base.Utf8;
import com.google.common.collect.Lists;
import com.google.common.math.LongMath;
import dev.tidemark.internal.spi.source.Extent;
import dev.tidemark.internal.spi.source.Position;
import dev.tidemark.internal.spi.source.TableView;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The table's side of the counts. They are kept in the position, so that a run which changes nothing bills no query.
 */
public final class TableCounts {
    /** Three cells make a range that Firestore counts for one read, and give its edges three places to shift to. */
    static final int CELLS_PER_RANGE = 3;

    private static final int CELL = 330;

    /** A small collection is still counted in 32 ranges, so that a delete seldom cancels an insert. */
    private static final int FEWEST_CELLS = 32 * CELLS_PER_RANGE;

    private static final int MOST_CELLS = 4_000;

    /** Keeps the position within its limit, however long the names are. */
    private static final int MOST_EDGE_BYTES = 150_000;

    private static final String ROWS = "rows";

    /** Cell {@code i} ends before edge {@code i}, and the last is open. One without cells stands for none. */
    private record Grid(List<String> edges, List<Long> rows) {
        static Grid of(List<AxisRange> cells) {
            return new Grid(
                    cells.stream()
                            .map(AxisRange::until)
                            .filter(Objects::nonNull)
                            .toList(),
                    cells.stream().map(AxisRange::rows).toList());
        }
    }

    private record Total(long rows, @Nullable Long origin) {}

    private final TableView table;
    private final Position saved;
    private final @Nullable Long origin;
    private final Map<String, List<AxisRange>> cells = new HashMap<>();
    private boolean savedHolds;
    private @Nullable Long rows;

    TableCounts(TableView table, Position position, @Nullable Long origin) {
        this.table = table;
        this.origin = origin;
        boolean sameRange = position.get(ROWS, Total.class)
                .filter(total -> Objects.equals(total.origin(), origin))
                .isPresent();
        saved = sameRange ? position : Position.NONE;
        savedHolds = sameRange && table.changesSincePosition().equals(OptionalLong.of(0));
    }

    public static long cellSize(long rows, CountAxis axis) {
        int most = axis.hasTies() ? TableView.MOST_EXTENTS - 1 : MOST_CELLS;
        return rows < CELL * FEWEST_CELLS
                ? Math.max(1, rows / FEWEST_CELLS)
                : CELL * LongMath.divide(rows, (long) CELL * most, RoundingMode.CEILING);
    }

    static Optional<Long> lastRows(Position position) {
        return position.get(ROWS, Total.class).map(Total::rows);
    }

    boolean hasChanged() {
        return !savedHolds;
    }

    /** Something was staged or found gone. */
    void changed() {
        savedHolds = false;
        cells.clear();
        rows = null;
    }

    long rows() {
        if (rows == null) {
            rows = saved.get(ROWS, Total.class)
                    .filter(total -> savedHolds)
                    .map(Total::rows)
                    .orElseGet(() -> table.count(List.of(Extent.ALL)).get(0));
        }
        return rows;
    }

    /** They adjoin, and cover the whole axis. */
    List<AxisRange> cells(CountAxis axis) {
        List<AxisRange> known = cells.get(axis.id());
        if (known == null) {
            known = saved.get(axis.id(), Grid.class)
                    .flatMap(grid -> revived(axis, grid))
                    .orElseGet(() -> fresh(axis));
            cells.put(axis.id(), known);
        }
        return known;
    }

    /** Cuts each span into cells of about so many rows. */
    List<List<AxisRange>> cut(CountAxis axis, List<AxisRange> spans, long step) {
        List<List<String>> marks = table.marks(axis.extents(spans), step);
        List<List<AxisRange>> parts = new ArrayList<>();
        for (int i = 0; i < spans.size(); i++) {
            AxisRange span = spans.get(i);
            List<String> edges = marks.get(i).stream()
                    .distinct()
                    .filter(mark -> !mark.equals(span.from()))
                    .toList();
            long rest = Math.max(0, span.rows() - step * edges.size());
            parts.add(between(span, edges, cell -> cell < edges.size() ? step : rest));
        }
        if (!axis.hasTies()) {
            return parts;
        }
        Iterator<AxisRange> counted =
                counted(axis, parts.stream().flatMap(List::stream).toList()).iterator();
        return parts.stream()
                .map(part -> Stream.generate(counted::next).limit(part.size()).toList())
                .toList();
    }

    /** @param wanted the axes that the next run may count along. What is saved of any other is dropped */
    Position save(Position position, List<CountAxis> wanted) {
        Position next = position.with(ROWS, new Total(rows(), origin));
        for (String id : List.of(NameAxis.ID, CursorAxis.ID)) {
            next = next.with(id, new Grid(List.of(), List.of()));
        }
        for (CountAxis axis : wanted) {
            next = next.with(axis.id(), Grid.of(cells(axis)));
        }
        return next;
    }

    /** Where fresh marks would have to be counted anyway, the old edges serve for as long as they cut evenly. */
    private Optional<List<AxisRange>> revived(CountAxis axis, Grid grid) {
        if (grid.rows().isEmpty() || !(savedHolds || axis.hasTies())) {
            return Optional.empty();
        }
        List<AxisRange> old = between(AxisRange.whole(0), grid.edges(), grid.rows()::get);
        if (savedHolds) {
            return Optional.of(old);
        }
        List<AxisRange> recounted = counted(axis, old);
        long largest = Math.max(2 * cellSize(rows(), axis), rows() / 20);
        boolean even = IntStream.range(0, old.size())
                .allMatch(i ->
                        recounted.get(i).rows() <= Math.max(largest, old.get(i).rows()));
        return even ? Optional.of(recounted) : Optional.empty();
    }

    private List<AxisRange> fresh(CountAxis axis) {
        List<AxisRange> fine = cut(axis, List.of(AxisRange.whole(rows())), cellSize(rows(), axis))
                .get(0);
        long bytes =
                Grid.of(fine).edges().stream().mapToLong(Utf8::encodedLength).sum();
        return Lists.partition(fine, (int) (bytes / MOST_EDGE_BYTES) + 1).stream()
                .map(AxisRange::join)
                .toList();
    }

    private List<AxisRange> counted(CountAxis axis, List<AxisRange> spans) {
        List<AxisRange> counted = new ArrayList<>();
        for (List<AxisRange> some : Lists.partition(spans, TableView.MOST_EXTENTS)) {
            List<Long> counts = table.count(axis.extents(some));
            for (int i = 0; i < some.size(); i++) {
                counted.add(new AxisRange(some.get(i).from(), some.get(i).until(), counts.get(i)));
            }
        }
        return counted;
    }

    private static List<AxisRange> between(AxisRange whole, List<String> edges, IntToLongFunction rows) {
        return IntStream.rangeClosed(0, edges.size())
                .mapToObj(i -> new AxisRange(
                        i == 0 ? whole.from() : edges.get(i - 1),
                        i == edges.size() ? whole.until() : edges.get(i),
                        rows.applyAsLong(i)))
                .toList();
    }
}
