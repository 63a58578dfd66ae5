package dev.tidemark.internal.spi.source;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A part of a table's documents. The extents of one call are all of one kind, ascending, and do not overlap. */
public sealed interface Extent {
    /** The only one for a table whose {@link TableView#naming} is {@code NONE}. */
    Extent ALL = new Names(null, null);

    /** The documents whose key has this first segment, such as those of one index. */
    static Extent under(String segment) {
        return new Names(segment, segment + "\0");
    }

    /**
     * By name, as {@link TableView#naming} has it. Names are ordered segment by segment, with {@code /} between
     * segments, and each segment by its UTF-8 bytes.
     *
     * @param from inclusive; null for no bound
     * @param until exclusive; null for no bound
     */
    record Names(@Nullable String from, @Nullable String until) implements Extent {}

    /**
     * By the cursor position that the table knows for a document. One that has none is in no such extent.
     *
     * @param from inclusive
     * @param until exclusive
     */
    record Cursors(long from, long until) implements Extent {}

    /** The documents of these cells that are also in one of the other extents. It can be complete, and is not counted. */
    record Cells(Grid grid, List<Integer> numbers, List<Extent> among) implements Extent {}
}
