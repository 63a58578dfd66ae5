package dev.tidemark.internal.connector.firestore.tracking;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.Comparators;
import com.google.firestore.v1.Cursor;
import com.google.firestore.v1.Document;
import dev.tidemark.internal.connector.firestore.client.CollectionQuery;
import dev.tidemark.internal.connector.firestore.client.Database;
import dev.tidemark.internal.connector.firestore.client.Protos;
import dev.tidemark.internal.connector.firestore.reading.Selection;
import dev.tidemark.internal.spi.source.Extent;
import java.util.Arrays;
import java.util.Comparator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Documents by name. Every document has one, and it never changes.
 *
 * @param base what a place follows in a document's full name, with its slash
 * @param hasTies the table goes by id, and a change of key leaves it two rows for one; or it is a changelog, in which
 *     another tool may have written names that have no place here
 */
public record NameAxis(Selection selection, String base, boolean hasTies) implements CountAxis {
    static final String ID = "names";

    private static final Pattern NUMERIC_ID = Pattern.compile("/__id-?\\d+__(?:/|$)");
    private static final Comparator<Iterable<String>> BY_SEGMENT = Comparators.lexicographical(
            Comparator.comparing((String segment) -> segment.getBytes(UTF_8), Arrays::compareUnsigned));

    @Override
    public String id() {
        return ID;
    }

    @Override
    public Comparator<String> order() {
        return Comparator.comparing(Splitter.on('/')::split, BY_SEGMENT);
    }

    @Override
    public Extent extent(AxisRange span) {
        return new Extent.Names(span.from(), span.until());
    }

    @Override
    public CollectionQuery query(AxisRange span) {
        return selection.query().between(before(span.from()), before(span.until()));
    }

    @Override
    public String place(Document document) {
        String place = document.getName().substring(base.length());
        if (NUMERIC_ID
                .matcher(document.getName())
                .region(selection.prefix().length(), document.getName().length())
                .find()) {
            throw new UncountableException(
                    "The collection has numeric ids from Datastore, which Firestore and the table sort differently.");
        }
        return place;
    }

    /** Numeric ids come first. */
    @Override
    public void probe(Database database) {
        database.first(selection.query().keysOnly(), 1).forEach(this::place);
    }

    private @Nullable Cursor before(@Nullable String place) {
        return place == null
                ? null
                : Cursor.newBuilder()
                        .addValues(Protos.reference(base + place))
                        .setBefore(true)
                        .build();
    }
}
