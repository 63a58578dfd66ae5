package dev.tidemark.internal.spi.source;

import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.FieldPath;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * The documents that a table knows of, within {@link Inquiry#origin}. They are those with a live row, and those that
 * have none on purpose: soft deletes, and documents whose key another holds. A document that was found gone is not among
 * them, even if its row stays. So where the table matches, each count here equals the source's.
 *
 * <p>A method that is not called free is one billed query over Tidemark's own columns, so ask for all
 * extents at once, up to {@link #MOST_EXTENTS}. Used by one thread.
 */
public interface TableView {
    int MOST_EXTENTS = 2_000;

    /** What an {@link Extent.Names} goes by. */
    enum Naming {
        /** {@link Document#key}. */
        KEY,
        /** {@link Document#id}, since the table's key is made of fields. Documents with one key and one id count once. */
        ID,
        /** Names are masked. The position must hold none either. */
        NONE
    }

    Naming naming();

    /** Free. False for a first run and a reload. */
    boolean hasRows();

    /** Free. Whether the table has a column for this field of the documents. */
    boolean hasField(FieldPath field);

    /**
     * Free. The number of documents that this run has staged so far, provided that nothing else has changed the table
     * since the position was saved. With zero, the counts that the tracker remembers still hold. Otherwise the table
     * knows at most so many documents more than it did.
     */
    OptionalLong changesSincePosition();

    /** For each extent, in their order. */
    List<Long> count(List<Extent> extents);

    /** For each cell, of the documents in these extents. */
    List<Long> count(Grid grid, List<Extent> among);

    /** By the first segment of their keys. Only for {@link Naming#KEY}. */
    Map<String, Long> countBySegment();

    /**
     * For each extent, the names of its documents number {@code step}, {@code 2 * step} and so on, counting from zero and
     * in ascending order: the edges that cut it into parts of {@code step}. For {@link Extent.Cursors}, their positions
     * as decimal text. The caller keeps the total under 100,000.
     */
    List<List<String>> marks(List<Extent> extents, long step);

    /** How many of these the table knows, at most 1,000. Only their keys and ids are looked at, masked or not. */
    long knows(List<Document> documents);
}
