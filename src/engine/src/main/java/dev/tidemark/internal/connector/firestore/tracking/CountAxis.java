package dev.tidemark.internal.connector.firestore.tracking;

import com.google.firestore.v1.Document;
import dev.tidemark.internal.connector.firestore.client.CollectionQuery;
import dev.tidemark.internal.connector.firestore.client.Database;
import dev.tidemark.internal.spi.source.Extent;
import java.util.Comparator;
import java.util.List;

/** An order in which both Firestore and the table can count a range of documents. Its places are text. */
sealed interface CountAxis permits NameAxis, CursorAxis {
    /** It names parts of the position, so it is a format. */
    String id();

    Comparator<String> order();

    /** Several documents can have one place, so the table's counts do not follow from its marks. */
    boolean hasTies();

    Extent extent(AxisRange span);

    CollectionQuery query(AxisRange span);

    /** @throws UncountableException if the table would sort this document elsewhere */
    String place(Document document);

    /** Throws an {@link UncountableException} if a glance shows that the two sides sort differently. */
    default void probe(Database database) {}

    default List<Extent> extents(List<AxisRange> spans) {
        return spans.stream().map(this::extent).toList();
    }
}
