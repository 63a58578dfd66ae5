package dev.tidemark.internal.connector.firestore.reading;

import com.google.common.math.LongMath;
import com.google.firestore.v1.Document;
import com.google.firestore.v1.StructuredQuery.Filter;
import dev.tidemark.internal.connector.firestore.client.CollectionQuery;
import dev.tidemark.internal.connector.firestore.client.Database;
import dev.tidemark.internal.connector.firestore.client.Parallel;
import dev.tidemark.internal.connector.firestore.client.Protos;
import dev.tidemark.internal.connector.firestore.client.QueryPager;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.spi.source.Ruler;
import dev.tidemark.internal.spi.source.Source;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/** What a cursor field holds: its kind, its extremes and its spread. */
public final class CollectionCursors {
    private static final int VALUES_TO_COUNT = 10_000;
    private static final int VALUES_TO_DETECT = 20;
    private static final int TEXTS_TO_COMPARE = 10;

    /** One kind for each stored type. Of two that are equally common, the first wins. */
    private static final List<CursorKind> TYPES = List.of(CursorKind.TIMESTAMP, CursorKind.SEQUENCE, CursorKind.ISO);

    private final Database database;
    private final Selection selection;
    private final Ranges.Counter counter;

    public CollectionCursors(Database database, Selection selection, Ranges.Counter counter) {
        this.database = database;
        this.selection = selection;
        this.counter = counter;
    }

    /** The documents that a cursor range can select. */
    public CollectionQuery tracked(Cursor cursor) {
        return selection.by(cursor.field(), new Bounds(cursor).all());
    }

    /** Judges by the greatest values of the commonest type, since the least are often placeholders such as zero. */
    public Optional<CursorKind> kind(FieldPath field) {
        List<CollectionQuery> types =
                TYPES.stream().map(kind -> tracked(new Cursor(field, kind))).toList();
        List<Long> counts = Parallel.map(types, type -> database.count(type, VALUES_TO_COUNT));
        List<Integer> commonestFirst = IntStream.range(0, types.size())
                .filter(type -> counts.get(type) > 0)
                .boxed()
                .sorted(Comparator.comparing(counts::get, Comparator.reverseOrder()))
                .toList();
        for (int type : commonestFirst) {
            List<Value> values = new ArrayList<>();
            database.read(
                    types.get(type).descending().keysOnly(),
                    new QueryPager.Limits(VALUES_TO_DETECT, 1 << 20, VALUES_TO_COUNT),
                    reply -> {
                        Document document = reply.document();
                        Value value = value(field, document);
                        if (selection.contains(document.getName())
                                && CursorKind.detect(List.of(value)).isPresent()) {
                            values.add(value);
                        }
                        return values.size() < VALUES_TO_DETECT;
                    });
            if (!values.isEmpty()) {
                return CursorKind.detect(values);
            }
        }
        return Optional.empty();
    }

    public OptionalLong greatest(Cursor cursor, long atMost) {
        if (cursor.kind() == CursorKind.ISO) {
            // Text from east of Greenwich reads later than it is, and within a second "…00Z" sorts after "…00.5Z".
            CollectionQuery anyZone = upTo(cursor, LongMath.saturatedAdd(atMost, Bounds.ZONE_MICROS))
                    .descending();
            OptionalLong greatest = database.first(anyZone, TEXTS_TO_COMPARE).stream()
                    .flatMapToLong(document -> position(cursor, document, atMost).stream())
                    .max();
            if (greatest.isPresent()) {
                return greatest;
            }
        }
        return firstPosition(upTo(cursor, atMost).descending(), cursor, atMost);
    }

    public List<Source.Bucket> timeline(Cursor cursor, long atMost, Ruler ruler) {
        long limit = Math.min(atMost, Long.MAX_VALUE - 1);
        OptionalLong last = greatest(cursor, limit);
        if (last.isEmpty()) {
            return List.of();
        }
        long greatest = last.getAsLong();
        long least = Math.min(
                greatest, firstPosition(upTo(cursor, limit), cursor, limit).orElse(greatest));
        List<Long> edges = ruler.edges(least, greatest);
        int lastBucket = edges.size() - 2;
        Bounds bounds = new Bounds(cursor);
        return Parallel.map(IntStream.rangeClosed(0, lastBucket).boxed().toList(), bucket -> {
            long from = edges.get(bucket);
            long until = edges.get(bucket + 1);
            List<Filter> range = List.of(
                    bounds.from(bucket == 0 ? Long.MIN_VALUE : from),
                    bucket == lastBucket ? bounds.upTo(limit) : bounds.before(until));
            return new Source.Bucket(
                    from,
                    until,
                    counter.count(selection.by(cursor.field(), range)).documents());
        });
    }

    private CollectionQuery upTo(Cursor cursor, long atMost) {
        Bounds bounds = new Bounds(cursor);
        return selection
                .by(cursor.field(), List.of(bounds.from(Long.MIN_VALUE), bounds.upTo(atMost)))
                .keysOnly();
    }

    private OptionalLong firstPosition(CollectionQuery query, Cursor cursor, long atMost) {
        List<Long> found = new ArrayList<>();
        database.read(query, QueryPager.Limits.SEARCH, reply -> {
            position(cursor, reply.document(), atMost).ifPresent(found::add);
            return found.isEmpty();
        });
        return found.stream().mapToLong(Long::longValue).findFirst();
    }

    private OptionalLong position(Cursor cursor, Document document, long atMost) {
        Long position = cursor.position(value(cursor.field(), document));
        return position != null && position <= atMost && selection.contains(document.getName())
                ? OptionalLong.of(position)
                : OptionalLong.empty();
    }

    private Value value(FieldPath field, Document document) {
        return selection.values().value(Protos.find(field, document));
    }
}
