package dev.tidemark.internal.spi.source;

import com.google.common.collect.Lists;
import com.google.common.math.LongMath;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Cuts all cursor positions into numbered cells of similar population. A warehouse finds a row's cell with a few
 * comparisons and a division, which for thousands of cells is many times quicker than a search among their edges.
 *
 * <p>Cell 0 has what comes before the first piece. The last piece is a single cell without an end.
 */
public record Grid(List<Piece> pieces) {
    private static final int PIECES = 32;

    /** The distance between any two positions within this fits a long. */
    private static final long FURTHEST = 1L << 61;

    /**
     * Cells of one width, up to the next piece.
     *
     * @param first the number of its first cell
     */
    public record Piece(long from, long width, int first) {}

    /**
     * @param sample some of the documents' positions, each a multiple of the unit
     * @param cells about how many there are to be
     * @param unit every edge is a multiple of it
     */
    public static Optional<Grid> over(List<Long> sample, int cells, long unit) {
        List<Long> sorted = sample.stream()
                .filter(position -> position > -FURTHEST && position < FURTHEST)
                .sorted()
                .toList();
        if (sorted.isEmpty()) {
            return Optional.empty();
        }
        List<Long> knots = IntStream.rangeClosed(0, PIECES)
                .mapToObj(i -> sorted.get(i * (sorted.size() - 1) / PIECES))
                .distinct()
                .toList();
        List<Piece> pieces = new ArrayList<>();
        int first = 1;
        for (int i = 1; i < knots.size(); i++) {
            long span = knots.get(i) - knots.get(i - 1);
            long width = unit * LongMath.divide(span / unit, Math.max(1, cells / PIECES), RoundingMode.UP);
            pieces.add(new Piece(knots.get(i - 1), width, first));
            first += (int) LongMath.divide(span, width, RoundingMode.UP);
        }
        pieces.add(new Piece(knots.get(knots.size() - 1), 0, first));
        return Optional.of(new Grid(pieces));
    }

    /** In the order of their numbers. */
    public List<Extent.Cursors> cells() {
        List<Extent.Cursors> cells = Lists.newArrayList(new Extent.Cursors(Long.MIN_VALUE, pieces.get(0).from));
        for (int i = 1; i < pieces.size(); i++) {
            Piece piece = pieces.get(i - 1);
            long end = pieces.get(i).from;
            for (long from = piece.from; from < end; from += piece.width) {
                cells.add(new Extent.Cursors(from, Math.min(end, from + piece.width)));
            }
        }
        cells.add(new Extent.Cursors(pieces.get(pieces.size() - 1).from, Long.MAX_VALUE));
        return cells;
    }
}
